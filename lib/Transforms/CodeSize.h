#ifndef OFFLOADCC_LIB_TRANSFORMS_CODESIZE_H
#define OFFLOADCC_LIB_TRANSFORMS_CODESIZE_H

#include "offloadcc/IR/Reachable.h"

namespace offloadcc {

/// The expression nodes that Root would have with every call inlined, up to
/// `Limit`. It is that if Root is recursive, or reaches what is `Unbounded`.
inline size_t
sizeWithCallees(Function *Root, size_t Limit,
                llvm::function_ref<bool(const Stmt &)> Unbounded = {}) {
  llvm::DenseMap<const Function *, size_t> Sizes;
  for (const Function *F : reachableFunctions(Root)) {
    size_t Size = sizeOf(F->Body);
    // A callee that is not yet measured closes a cycle.
    forEachCall(F->Body, [&](Function *Callee, Location) {
      Size += Sizes.lookup_or(Callee, Limit);
    });
    if (Size >= Limit || (Unbounded && anyStmt(F->Body, Unbounded)))
      return Limit;
    Sizes[F] = Size;
  }
  return Sizes.at(Root);
}

} // namespace offloadcc

#endif
