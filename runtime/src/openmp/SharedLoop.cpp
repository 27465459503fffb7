#include "openmp/SharedLoop.h"

#include "openmp/OpenMPLibrary.h"

#include <algorithm>

namespace offloadcc::runtime {

offloadcc_iterations staticShare(int32_t Schedule, uint64_t Last,
                                 int64_t Chunk) {
  const OpenMPLibrary &OpenMP = OpenMPLibrary::get();
  const uint64_t Thread = OpenMP.ThreadNumber(), Threads = OpenMP.TeamSize();
  const uint64_t Count = Last + 1;
  const offloadcc_iterations None = {Count, Last, 1, 0};
  if (Schedule == OFFLOADCC_SCHEDULE_STATIC) {
    const uint64_t Each = Count / Threads, Extra = Count % Threads;
    const uint64_t First = Thread * Each + std::min(Thread, Extra);
    const uint64_t End = First + Each + (Thread < Extra);
    return First == End
               ? None
               : offloadcc_iterations{First, End - 1, Count, End == Count};
  }
  const uint64_t Size = std::min<uint64_t>(std::max<int64_t>(Chunk, 1), Count);
  const uint64_t LastChunk = Last / Size;
  if (Thread > LastChunk)
    return None;
  return {Thread * Size, Thread * Size + Size - 1,
          std::min(Threads, LastChunk + 1) * Size,
          Thread == LastChunk % Threads};
}

static int32_t scheduleFromEnvironment(int64_t &Chunk) {
  constexpr unsigned Static = 1, Dynamic = 2, WithoutModifiers = 0xff;
  unsigned Kind = 0;
  int Size = 0;
  OpenMPLibrary::get().Schedule(&Kind, &Size);
  Chunk = Size;
  Kind &= WithoutModifiers;
  if (Kind == Static)
    return Size > 0 ? OFFLOADCC_SCHEDULE_STATIC_CHUNKS
                    : OFFLOADCC_SCHEDULE_STATIC;
  return Kind == Dynamic ? OFFLOADCC_SCHEDULE_DYNAMIC
                         : OFFLOADCC_SCHEDULE_GUIDED;
}

void SharedLoop::begin(int32_t Schedule, uint64_t Last, int64_t Chunk) {
  const OpenMPLibrary &OpenMP = OpenMPLibrary::get();
  Thread = OpenMP.ThreadNumber();
  Threads = OpenMP.TeamSize();
  if (Schedule == OFFLOADCC_SCHEDULE_RUNTIME)
    Schedule = scheduleFromEnvironment(Chunk);
  ChunkSize = std::max<int64_t>(Chunk, 1);
  if (Schedule == OFFLOADCC_SCHEDULE_STATIC || Threads == 1)
    ChunkSize = Last / Threads + 1;
  else if (Schedule != OFFLOADCC_SCHEDULE_STATIC_CHUNKS &&
           Schedule != OFFLOADCC_SCHEDULE_DYNAMIC)
    ChunkSize = std::max(ChunkSize, Last / (16 * Threads));
  // The number of chunks has to fit half a counter.
  ChunkSize = std::max(ChunkSize, Last >> 30);
  LastIteration = Last;
  LastChunk = Last / ChunkSize;
  Step = 0;
  TakesTurns = !Counters || Threads == 1 ||
               Schedule == OFFLOADCC_SCHEDULE_STATIC ||
               Schedule == OFFLOADCC_SCHEDULE_STATIC_CHUNKS;
  Number += !TakesTurns;
}

/// No thread leaves a loop before every chunk is taken. So a counter with an
/// earlier loop's number is free, and one with a later loop's is used up.
bool SharedLoop::take(SliceCounter &Counter, uint64_t Size,
                      uint64_t &Taken) const {
  uint64_t Word = Counter.Word.load(std::memory_order_relaxed);
  do {
    const auto Ahead = static_cast<int32_t>((Word >> 32) - Number);
    Taken = Ahead < 0 ? 0 : static_cast<uint32_t>(Word);
    if (Ahead > 0 || (Ahead == 0 && Taken >= Size))
      return false;
  } while (!Counter.Word.compare_exchange_weak(
      Word, (uint64_t{Number} << 32) + Taken + 1, std::memory_order_relaxed));
  return Taken < Size;
}

bool SharedLoop::nextChunk(uint64_t &Index) {
  if (TakesTurns) {
    Index = Thread + Step++ * Threads;
    return Index <= LastChunk;
  }
  // The last chunk is in no slice. For `lastprivate`, its thread must run
  // nothing after it.
  auto Start = [&](uint64_t Slice) {
    return (LastChunk * Slice + Threads - 1) / Threads;
  };
  uint64_t Taken = 0;
  for (; Step < Threads; ++Step) {
    const uint64_t Slice = (Thread + Step) % Threads, First = Start(Slice);
    if (take(Counters[Slice], Start(Slice + 1) - First, Taken)) {
      Index = First + Taken;
      return true;
    }
  }
  Index = LastChunk;
  return take(Counters[Threads], 1, Taken);
}

bool SharedLoop::next(offloadcc_iterations &Share) {
  uint64_t Index = 0;
  if (!nextChunk(Index))
    return false;
  Share.first = Index * ChunkSize;
  Share.ends_loop = Index == LastChunk;
  Share.last = Share.ends_loop ? LastIteration : Share.first + ChunkSize - 1;
  return true;
}

} // namespace offloadcc::runtime
