// The loop in which the threads of a launch share a map.

#ifndef OFFLOADCC_LIB_TARGET_GPU_STRIDEDLOOPS_H
#define OFFLOADCC_LIB_TARGET_GPU_STRIDEDLOOPS_H

#include "offloadcc/Target/Target.h"

namespace offloadcc {

/// Gives each launched kernel that strides a twin, NAME_once, for launches with
/// a thread for every iteration. Values hoisted out of the loop would otherwise
/// take up to twice the registers, and a CPU driver would not vectorise across
/// threads. The runtime learns of it from `Code`.
void addKernelsWithoutStride(Module &M, TargetCode &Code);

/// For CUDA. A thread seldom has more than a few iterations, and unrolling them
/// would cost it a 64-bit division.
void keepStridesRolled(Module &M);

} // namespace offloadcc

#endif
