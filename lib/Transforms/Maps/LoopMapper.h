// Makes a map of one plain loop, where that changes no result.

#ifndef OFFLOADCC_LIB_TRANSFORMS_MAPS_LOOPMAPPER_H
#define OFFLOADCC_LIB_TRANSFORMS_MAPS_LOOPMAPPER_H

#include "../Abstractions/AbstractionRemover.h"
#include "LoopNests.h"
#include "Verdicts.h"
#include "offloadcc/Analysis/Liveness.h"

namespace offloadcc {

constexpr llvm::StringLiteral LittleWork = "it has too little work";

struct MappedLoop {
  /// Why it stays as it is. Empty if it need not.
  std::string Obstacle;
  /// The fault lies in the statements before the loop.
  bool IsAtStart = false;
  /// `if (test) map else loop`
  Block Code;
  /// Whether it has enough work, in terms of what holds before its start.
  const Expr *IsWorthIt = nullptr;
  Diagnostics Remarks;
};

/// Works on the loops of a function, which must not change meanwhile.
class LoopMapper {
public:
  LoopMapper(Builder &B, AbstractionRemover &Remover, Function &F,
             const MapRules &Rules);

  /// `Code` is a loop, after the statements that give it its first values. Its
  /// variables end with it.
  MappedLoop map(Statements Code);

  /// A copy of such code that leaves alone the function's variables whose
  /// values nothing reads later. On a device, those can then stay on the host.
  Block withOwnVariables(Statements Code);

private:
  struct Start;

  bool isReadAfter(const Stmt &Loop, Variable *V) const;
  /// Nothing if it is too large.
  std::optional<Block> simplified(Statements Code);
  /// A temporary that is declared outside the loop then needs no last value.
  Block withOwnTemporaries(Statements Code) const;
  /// Tries all levels as one map, and then fewer.
  MappedLoop mapNest(Statements Code, Start &Before,
                     llvm::ArrayRef<NestedLoop> Nest);
  /// Takes a map's lanes away if they would round otherwise than the loop.
  void keepScalarMath(Stmt &Map, Diagnostics &Remarks) const;
  /// Leaves in the counters, and in the variables that have copies, what the
  /// loop would.
  void emitLastValues(Statements Code, const Start &Before,
                      const NestedLoop &Outermost);
  void emitChoice(const Expr *Wanted, Sharing &Shared, Block Parallel,
                  Statements Code);

  Builder &B;
  AbstractionRemover &Remover;
  Function &F;
  const MapRules &Rules;
  VariableSet Addressed;
  Liveness Live;
  FloatRules Floats;
};

} // namespace offloadcc

#endif
