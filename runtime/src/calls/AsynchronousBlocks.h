#ifndef OFFLOADCC_RUNTIME_CALLS_ASYNCHRONOUSBLOCKS_H
#define OFFLOADCC_RUNTIME_CALLS_ASYNCHRONOUSBLOCKS_H

// An asynchronous block is an ordinary call made by a host thread of its own,
// which on a device also gives it a queue of its own. A block is known by a
// number that is never used again, so a stale handle is always recognised.

#include <cstdint>
#include <span>

namespace offloadcc::runtime {

/// Makes a suspended block, as `offloadcc_spawn` describes. `Frame` is where
/// the launching thread's live stack begins.
uint64_t createBlock(void (*Glue)(void **), void **Arguments,
                     std::span<const uint64_t> Sizes, const char *Location,
                     const void *Frame);

void startBlock(uint64_t Number);
void joinBlock(uint64_t Number);

/// Whether the main thread is in `exit`, so that the frames which it had when
/// it launched a block are gone.
bool isExiting();

} // namespace offloadcc::runtime

#endif
