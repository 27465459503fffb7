// The format "linked-c": kernels that are C, work on an arena, and are built
// into the object for a plugin's device to call.

#ifndef OFFLOADCC_LIB_TARGET_LINKEDKERNELS_H
#define OFFLOADCC_LIB_TARGET_LINKEDKERNELS_H

#include "offloadcc/Target/Target.h"

namespace offloadcc {

TargetCode compileLinkedKernels(Module &M, const Target &T,
                                const TargetOptions &Options, Report &Out);

/// Has the finished source built, under a name by which its image finds it.
void announceLinkedKernels(const Target &T, TargetCode &Code);

} // namespace offloadcc

#endif
