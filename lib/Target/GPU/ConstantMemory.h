#ifndef OFFLOADCC_LIB_TARGET_GPU_CONSTANTMEMORY_H
#define OFFLOADCC_LIB_TARGET_GPU_CONSTANTMEMORY_H

#include "offloadcc/IR/Reachable.h"

namespace offloadcc {

/// The constant tables that belong in CUDA's `__constant__` memory. The others
/// are faster, or only safe, as constants in global memory.
llvm::DenseSet<const Global *> tablesForConstantMemory(const Module &M);

} // namespace offloadcc

#endif
