#ifndef OFFLOADCC_LIB_TARGET_GPU_WIDENEDFLOATS_H
#define OFFLOADCC_LIB_TARGET_GPU_WIDENEDFLOATS_H

#include "offloadcc/IR/IR.h"

namespace offloadcc {

/// printf widens a float, and the device only records the bits of that double.
/// Afterwards integer code makes those bits, so printing needs no fp64.
void widenFloatsWithoutDoubles(Module &M);

} // namespace offloadcc

#endif
