#ifndef OFFLOADCC_LIB_TARGET_GPU_OPENCLMATH_H
#define OFFLOADCC_LIB_TARGET_GPU_OPENCLMATH_H

#include "offloadcc/Target/Target.h"

namespace offloadcc {

/// Replaces the operations for which OpenCL allows other results than C has on
/// the host. Source that
/// users build by themselves keeps its `/` and `sqrt`.
void settleOpenCLMath(Module &M, const TargetOptions &Options,
                      TargetCode &Code);

} // namespace offloadcc

#endif
