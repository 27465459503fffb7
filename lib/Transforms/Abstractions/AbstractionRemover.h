#ifndef OFFLOADCC_LIB_TRANSFORMS_ABSTRACTIONS_ABSTRACTIONREMOVER_H
#define OFFLOADCC_LIB_TRANSFORMS_ABSTRACTIONS_ABSTRACTIONREMOVER_H

#include "offloadcc/Analysis/CallGraph.h"

namespace offloadcc {

/// Inlines small functions, and takes apart the objects that only they were
/// given.
class AbstractionRemover {
public:
  explicit AbstractionRemover(Module &M);

  /// F's callees must have had their turn.
  void simplify(Function &F);
  /// A simplified copy, with `else` in place of `return`. It calls only copies.
  /// Null if it is recursive.
  Function *simplifiedCopy(Function *Iteration);

private:
  void simplify(Function &F, const FunctionSet &Inlined);

  Builder B;
  llvm::DenseMap<const Function *, unsigned> Calls;
  FunctionSet Recursive;
  /// With the sizes that are left.
  llvm::DenseMap<const Function *, size_t> Inlinable;
  llvm::DenseMap<const Function *, Function *> Copies;
};

} // namespace offloadcc

#endif
