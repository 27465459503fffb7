// What a GPU lets a kernel take. Both passes need legalised code.

#ifndef OFFLOADCC_LIB_TARGET_GPU_KERNELARGUMENTS_H
#define OFFLOADCC_LIB_TARGET_GPU_KERNELARGUMENTS_H

#include "offloadcc/IR/IR.h"

namespace offloadcc {

/// A kernel with more than `Most` parameters, the arena among them, reads the
/// rest from spare slots of the arena. Launches of one thread put them there.
void spillArguments(Module &M, size_t Most);

/// OpenCL lets no parameter of a kernel hold a `bool`. So an exported kernel
/// takes such a struct as one of as many bytes.
void disguiseBoolFields(Module &M);

} // namespace offloadcc

#endif
