#ifndef OFFLOADCC_LIB_TRANSFORMS_ABSTRACTIONS_ABSTRACTIONREMOVER_H
#define OFFLOADCC_LIB_TRANSFORMS_ABSTRACTIONS_ABSTRACTIONREMOVER_H

#include "offloadcc/Analysis/CallGraph.h"

namespace offloadcc {

/// Inlines small functions, and takes apart the objects that only they were
/// given.
class AbstractionRemover {
public:
  explicit AbstractionRemover(Module &M, bool ForLanes = false);

  /// F's callees must be simplified first.
  void simplify(Function &F);
  /// A simplified copy, which calls only copies and recursive functions.
  Function *simplifiedCopy(Function *Whole);
  /// Has such copies call F itself.
  void keepCallsOf(Function *F) { Copies[F] = F; }
  /// Such a copy of an iteration, with `else` in place of `return`.
  Function *withoutReturns(Function *Copy);

private:
  void foldPositions(Function &F);
  void simplify(Function &F, const FunctionSet &Inlined);

  Builder B;
  bool ForLanes;
  llvm::DenseMap<const Function *, unsigned> Calls;
  FunctionSet Recursive;
  /// Numbers for the variables whose position is folded.
  llvm::DenseMap<const Variable *, int64_t> Placed;
  struct Simplified {
    size_t Size;
    /// The longest chain of large functions that has gone into it.
    unsigned Depth;
  };
  llvm::DenseMap<const Function *, Simplified> Inlinable;
  llvm::DenseMap<const Function *, Function *> Copies;
};

} // namespace offloadcc

#endif
