#ifndef OFFLOADCC_LIB_TARGET_BUILTINTARGETS_H
#define OFFLOADCC_LIB_TARGET_BUILTINTARGETS_H

#include "offloadcc/Target/Target.h"

namespace offloadcc {

void addCpuTargets(TargetRegistry &Registry);
void addOpenCLTarget(TargetRegistry &Registry);
void addCudaTarget(TargetRegistry &Registry);

} // namespace offloadcc

#endif
