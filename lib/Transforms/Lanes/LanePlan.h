#ifndef OFFLOADCC_LIB_TRANSFORMS_LANES_LANEPLAN_H
#define OFFLOADCC_LIB_TRANSFORMS_LANES_LANEPLAN_H

#include "LaneSums.h"
#include "Widener.h"

namespace offloadcc {

/// Emits a loop under `#pragma clang loop` with these options.
void emitHinted(Builder &B, Stmt Loop, llvm::StringRef Options);

/// Asks the C compiler not to unroll the innermost loops of F that wait for a
/// sum of reals, and whose length is data. It would gain nothing, and
/// mispredict a second loop's end.
void keepSumsRolled(Builder &B, Function &F);

/// A call of one iteration, and the functions that do groups of them.
struct LanePlan {
  const Expr *Scalar = nullptr;
  /// Neither may have code. A narrow one runs what is left after the wide
  /// groups, and the wide groups that decline.
  Widener::Group Wide, Narrow;
  /// The iteration that they were made from, which is faster even by itself.
  Function *Simplified = nullptr;
  /// The estimated speed of the groups over that of scalar code.
  double Gain = 1;
  /// The program times the two against each other.
  bool Races = false;
  /// It is no loop; it is the innermost map of a nest.
  bool IsMap = false, HasRows = false;
  /// It is a loop over a part of a map. Its groups run only if all its indices
  /// agree in the bits from 31 up, so that none wraps around as an `int`.
  bool IsPart = false;
  /// Ends the remark that says that it is vectorised.
  std::string Reason;
  /// The parts that run for one lane after the other.
  Diagnostics Remarks;
  /// If iterations share objects.
  std::optional<LaneSums> Sums;

  const Expr *hasGroup(Builder &B, const Expr *Next, const Expr *End,
                       bool Inclusive) const;
  /// Runs whole groups while that many iterations are left before `End`, or up
  /// to it if `Inclusive`. `Next` is a variable that stands for the index.
  /// `Streams` says whether wide groups that can should write past the caches.
  void emitGroups(Builder &B, const Expr *Next, const Expr *End, bool Inclusive,
                  const Expr *Streams = nullptr) const;
  /// Emits the loop over the iterations that the groups have left.
  void emitRest(Builder &B, Stmt Loop) const;
  /// The call of `Callee` for the iterations from `Next` on. `Last` is a
  /// further argument.
  const Expr *call(Builder &B, Function *Callee, const Expr *Next,
                   const Expr *Last = nullptr) const;
  const Expr *fits(Builder &B, const Widener::Group &G, const Expr *Next,
                   const Expr *End, bool Inclusive) const;
};

} // namespace offloadcc

#endif
