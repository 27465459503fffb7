// The default transform for devices that have their own memory.

#ifndef OFFLOADCC_TARGET_GPUPIPELINE_H
#define OFFLOADCC_TARGET_GPUPIPELINE_H

#include "offloadcc/Analysis/Requirements.h"
#include "offloadcc/Target/Printer.h"
#include "offloadcc/Target/Target.h"

namespace offloadcc {

/// Splits scheduled entries into host functions, which hold the least transfers
/// that the target's rules allow, and kernels, which still hold their maps.
/// This is the form in which IR is saved.
void planLaunches(Module &M, const Target &T, const TargetOptions &Options,
                  Report &Out);

/// Has the target emit each map of planned IR. A launched kernel's schedule
/// becomes the key "schedule.KERNEL" of the image.
void dispatchMaps(Module &M, const Target &T, TargetCode &Code);

/// Those two, of which planned IR skips the first, and all that is left to do
/// before printing.
void legaliseForGpu(Module &M, const Target &T, const Abilities &Can,
                    const TargetOptions &Options, TargetCode &Code,
                    Report &Out);

/// Prints the kernels after the support code that they use, and leaves only the
/// host functions as roots. Macros such as those of device/linked.h must come
/// before it.
std::string printKernels(Module &M, const Dialect &D,
                         const TargetOptions &Options);

} // namespace offloadcc

#endif
