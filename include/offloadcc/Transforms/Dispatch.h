// Turning the maps that splitLaunches leaves in kernels into loops.

#ifndef OFFLOADCC_TRANSFORMS_DISPATCH_H
#define OFFLOADCC_TRANSFORMS_DISPATCH_H

#include "offloadcc/IR/Builder.h"

namespace offloadcc {

/// Replaces the maps that groups of threads run. Their launches have a group
/// for each iteration, whose size `Note` is told.
void dispatchGroups(Module &M,
                    llvm::function_ref<void(const Function &, int64_t)> Note);

/// Replaces each map by what `Emit` emits. It is given the function that holds
/// the map, and a map whose body is one call.
void replaceKernelMaps(
    Module &M,
    llvm::function_ref<void(Builder &, const Function &, const Stmt &)> Emit);

/// Emits the iteration of such a map for an index.
void emitIteration(Builder &B, const Stmt &Map, const Expr *Index);

/// Emits a loop up to `Count`, over which the threads of a launch stride if it
/// is `Shared`.
void emitStridedLoop(Builder &B, llvm::StringRef Index, const Expr *Count,
                     bool Shared, llvm::function_ref<void(const Expr *)> Body);

} // namespace offloadcc

#endif
