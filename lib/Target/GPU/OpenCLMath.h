#ifndef OFFLOADCC_LIB_TARGET_GPU_OPENCLMATH_H
#define OFFLOADCC_LIB_TARGET_GPU_OPENCLMATH_H

#include "offloadcc/Target/Target.h"

namespace offloadcc {

/// Replaces the operations for which OpenCL allows other results than C has on
/// the host, and returns the support code that takes their place. Source that
/// users build by themselves keeps its `/` and `sqrt`.
std::string settleOpenCLMath(Module &M, const TargetOptions &Options,
                             TargetCode &Code);

} // namespace offloadcc

#endif
