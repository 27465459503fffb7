#ifndef OFFLOADCC_LIB_TARGET_GPU_GPUPIPELINE_H
#define OFFLOADCC_LIB_TARGET_GPU_GPUPIPELINE_H

#include "../BuiltinTargets.h"
#include "offloadcc/Analysis/Requirements.h"
#include "offloadcc/Target/Printer.h"

namespace offloadcc {

/// The passes of every device that has its own memory. Returns the messages.
std::vector<std::string> legaliseForGpu(Module &M, const Target &T,
                                        const Abilities &Can,
                                        const TargetOptions &Options,
                                        Report &Out);

/// Prints the kernels after the support code that they use, and leaves only the
/// host functions as roots.
std::string printKernels(Module &M, const Dialect &D,
                         const TargetOptions &Options);

} // namespace offloadcc

#endif
