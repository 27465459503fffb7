// Divides the iterations of `omp for` among the threads of a team.

#ifndef OFFLOADCC_RUNTIME_OPENMP_SHAREDLOOP_H
#define OFFLOADCC_RUNTIME_OPENMP_SHAREDLOOP_H

#include "offloadcc/teams.h"

#include <atomic>

namespace offloadcc::runtime {

offloadcc_iterations staticShare(int32_t Schedule, uint64_t Last,
                                 int64_t Chunk);

/// Counts the chunks that were taken from one slice of a loop. The count is in
/// the low half and the loop's number in the high half, so that a team's loops
/// can follow each other with no reset and no barrier.
struct alignas(64) SliceCounter {
  std::atomic<uint64_t> Word = 0;
};

/// One thread's way through a loop whose schedule is not static.
///
/// Each thread has a slice of the chunks, and helps with the other slices when
/// its own is done. So from call to call it mostly meets data that is in its
/// cache, which it would not with the one counter of GCC's library.
class SharedLoop {
public:
  /// The team shares the counters: one for each thread, and one more. Without
  /// them, as in a team of the host's, the threads take turns.
  constexpr explicit SharedLoop(SliceCounter *Counters = nullptr)
      : Counters(Counters) {}

  void begin(int32_t Schedule, uint64_t Last, int64_t Chunk);
  bool next(offloadcc_iterations &Share);

private:
  bool take(SliceCounter &Counter, uint64_t Size, uint64_t &Taken) const;
  bool nextChunk(uint64_t &Index);

  SliceCounter *Counters;
  uint32_t Number = 0;
  bool TakesTurns = false;
  uint64_t Thread = 0, Threads = 0;
  uint64_t LastIteration = 0, ChunkSize = 0, LastChunk = 0;
  /// The turns that this thread has had, or the slices that it has finished.
  uint64_t Step = 0;
};

} // namespace offloadcc::runtime

#endif
