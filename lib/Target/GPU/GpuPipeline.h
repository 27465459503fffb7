#ifndef OFFLOADCC_LIB_TARGET_GPU_GPUPIPELINE_H
#define OFFLOADCC_LIB_TARGET_GPU_GPUPIPELINE_H

#include "../BuiltinTargets.h"
#include "offloadcc/Target/GpuPipeline.h"

namespace offloadcc {

inline std::vector<std::string> legaliseForGpu(Module &M, const Target &T,
                                               const Abilities &Can,
                                               const TargetOptions &Options,
                                               Report &Out) {
  TargetCode Code;
  legaliseForGpu(M, T, Can, Options, Code, Out);
  return Code.Messages;
}

} // namespace offloadcc

#endif
