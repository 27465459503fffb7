// Where `restrict` stands in the code of a GPU.

#ifndef OFFLOADCC_LIB_TARGET_GPU_RESTRICT_H
#define OFFLOADCC_LIB_TARGET_GPU_RESTRICT_H

#include "offloadcc/Target/Target.h"

namespace offloadcc {

/// A pointer that becomes a host address comes back as an offset from the
/// arena, and the device's compiler then cannot see what it is based on. So
/// this drops `restrict` from the entries in which that happens. Needs lowered
/// addresses.
void dropUntraceableRestricts(Module &M);

/// Makes launched kernels take their pointers as such, and not as offsets,
/// since CUDA loads through the read-only cache only from a kernel's own
/// `restrict` parameter. The runtime learns which they are from `Code`.
void passPointersDirectly(Module &M, TargetCode &Code);

} // namespace offloadcc

#endif
