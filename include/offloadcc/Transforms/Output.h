#ifndef OFFLOADCC_TRANSFORMS_OUTPUT_H
#define OFFLOADCC_TRANSFORMS_OUTPUT_H

#include "offloadcc/IR/IR.h"

namespace offloadcc {

/// For CPUs: makes Print write to the stream that the runtime gives a variant.
/// The stream is handed down as a parameter, which unlike a thread's own
/// variable reaches every thread of a map. Needs roots that are variants or
/// exported, and leaves no Print.
void passOutput(Module &M);

} // namespace offloadcc

#endif
