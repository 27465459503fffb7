#ifndef OFFLOADCC_LIB_TRANSFORMS_LANES_VECTORISER_H
#define OFFLOADCC_LIB_TRANSFORMS_LANES_VECTORISER_H

#include "../Abstractions/AbstractionRemover.h"
#include "LanePlan.h"
#include "offloadcc/Transforms/Passes.h"

namespace offloadcc {

/// Takes an outlined iteration through the steps that put it on lanes.
class Vectoriser {
public:
  Vectoriser(Module &M, ShapeAnalysis &Shapes, const VectorOptions &Options)
      : B(M), Shapes(Shapes), Remover(M, /*ForLanes=*/true), Options(Options) {}

  /// Gives P its functions for groups, or returns why not. `Of` is its map
  /// or loop. `Wanted` is the number of lanes, or zero to have it chosen.
  std::string vectorise(LanePlan &P, const Stmt &Of, unsigned Wanted);
  /// Follows the last use of a plan.
  void finish();

private:
  /// A copy in the form that runs best on lanes.
  Function *tuned(Function *Iteration);
  std::string obstacle(llvm::ArrayRef<Function *> Copies, bool InOrder);
  Widener::Group widen(Function *Shaped, unsigned Lanes, unsigned Bits,
                       Widener::Role As, bool IsMarked);

  Builder B;
  ShapeAnalysis &Shapes;
  AbstractionRemover Remover;
  FunctionSet Rewritten;
  MathSites InLibrary;
  const VectorOptions &Options;
  std::map<std::tuple<unsigned, unsigned, bool>, std::unique_ptr<Widener>>
      Wideners;
  /// The vector code of loops that is not inlined, and so has a stack frame.
  llvm::SetVector<Function *> Outlined;
};

} // namespace offloadcc

#endif
