// The limits of an OpenCL device's constant and private memory.

#ifndef OFFLOADCC_LIB_TARGET_GPU_OPENCLMEMORY_H
#define OFFLOADCC_LIB_TARGET_GPU_OPENCLMEMORY_H

#include "offloadcc/Target/Target.h"

namespace offloadcc {

/// A device may count each constant table as an argument, and need take only
/// eight of those. So a larger number become the fields of one struct.
void joinConstantTables(Module &M);

/// Tells the runtime of kernels whose variables are so large that a whole group
/// of work-items might not have room.
void recordPrivateMemory(const Module &M, TargetCode &Code);

} // namespace offloadcc

#endif
