#ifndef OFFLOADCC_RUNTIME_MEMORY_STACKS_H
#define OFFLOADCC_RUNTIME_MEMORY_STACKS_H

#include "memory/Span.h"

namespace offloadcc::runtime {

/// All the addresses that the calling thread's stack may take. From the first
/// call until the thread ends, it is also among `threadStacks`.
Span ownStack();

/// The stacks of the threads that have called `ownStack`, sorted. The main
/// thread's is left out, since it has no fixed size.
std::vector<Span> threadStacks();

/// The end of the main thread's stack, past the arguments and the environment.
uint64_t mainStackEnd();

} // namespace offloadcc::runtime

#endif
