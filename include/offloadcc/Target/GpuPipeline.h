// The default transform for devices that have their own memory.

#ifndef OFFLOADCC_TARGET_GPUPIPELINE_H
#define OFFLOADCC_TARGET_GPUPIPELINE_H

#include "offloadcc/Analysis/Requirements.h"
#include "offloadcc/Target/Printer.h"
#include "offloadcc/Target/Target.h"

namespace offloadcc {

/// Runs the pipeline of that name, after which kernels can be printed. It rules
/// out the entries that need what the target lacks, and splits the rest into
/// host functions and kernels unless saved IR has them so.
void legaliseForGpu(Module &M, const Target &T, const Abilities &Can,
                    const TargetOptions &Options, TargetCode &Code, Report &Out,
                    llvm::StringRef Pipeline = "any-device");

/// Prints the kernels after the support code that they use, and leaves only the
/// host functions as roots. Macros such as those of device/linked.h must come
/// before it.
std::string printKernels(Module &M, const Dialect &D,
                         const TargetOptions &Options);

} // namespace offloadcc

#endif
