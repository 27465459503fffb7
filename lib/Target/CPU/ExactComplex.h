#ifndef OFFLOADCC_LIB_TARGET_CPU_EXACTCOMPLEX_H
#define OFFLOADCC_LIB_TARGET_CPU_EXACTCOMPLEX_H

#include "offloadcc/IR/IR.h"

namespace offloadcc {

/// Makes the complex functions of device_library.h, and its division, call the
/// host's own, whose last bits may differ.
void useHostsComplexMath(Module &M);

} // namespace offloadcc

#endif
