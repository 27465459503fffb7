#include "region/Pool.h"

#include <algorithm>
#include <atomic>
#include <bit>
#include <charconv>
#include <cstdlib>
#include <cstring>
#include <thread>

namespace offloadcc::runtime {

/// Device code counts units in 32 bits, with room to run past the end.
static constexpr uint64_t LargestPool = uint64_t(OFFLOADCC_POOL_UNIT) << 31;
static constexpr uint64_t SmallestPool = 64 << 10;
/// A driver rounds the threads of a launch up to whole groups.
static constexpr uint64_t LargestGroup = 4096;

/// What calls have turned out to need.
static std::atomic<uint64_t> GrownSize;

/// Zero if the user has not chosen one.
static uint64_t chosenPoolSize() {
  const char *Given = std::getenv("OFFLOADCC_POOL_SIZE");
  if (!Given || !*Given)
    return 0;
  uint64_t Bytes = 0;
  const char *End = Given + std::strlen(Given);
  const auto Parsed = std::from_chars(Given, End, Bytes);
  if (Parsed.ptr != End || Bytes < SmallestPool || Bytes > LargestPool)
    throw Error("OFFLOADCC_POOL_SIZE is '" + std::string(Given) +
                "', which is not a number of bytes from 64 KiB to 32 GiB");
  return Bytes;
}

Pool::Pool(const Device &Where, const offloadcc_range &Range, Messages Sites)
    : Range(Range), Sites(Sites), Size(chosenPoolSize()), IsChosen(Size != 0) {
  constexpr uint64_t BytesPerThread = 16 << 10, LeastThreads = 64;
  const uint64_t Buffer = Where.largestBuffer();
  const uint64_t Usual = std::min<uint64_t>(Buffer / 8, 1 << 30);
  Largest = std::min(LargestPool, Buffer - std::min(Buffer, Range.offset));
  Size = std::min(IsChosen ? Size : std::max(Usual, GrownSize.load()), Largest);
  if (Size < SmallestPool)
    throw OutOfDeviceMemory("device '" + Where.name() +
                            "' has no room for a pool beside the data");
  MostThreads = std::min(Size, Usual) / BytesPerThread;
  if (!Where.isGpu())
    MostThreads = std::min(
        MostThreads, 4 * LeastThreads * std::thread::hardware_concurrency());
  MostThreads = std::bit_floor(std::max(MostThreads, LeastThreads));
}

bool Pool::shrink() {
  if (IsChosen || Size / 2 < SmallestPool)
    return false;
  Largest = Size /= 2;
  return true;
}

Span Pool::sharesBetween(uint64_t First, uint64_t End) const {
  return {unitOffset(1) + (First * sizeof(offloadcc_pool_share)),
          unitOffset(1) + (End * sizeof(offloadcc_pool_share))};
}

uint64_t Pool::firstBlock() const {
  return 2 + (sharesBetween(0, Head.threads).size() / OFFLOADCC_POOL_UNIT);
}

uint64_t Pool::prepare(const Channel &Link, uint64_t Count,
                       bool IsThreadCount) {
  if (!Head.units) {
    Head.threads =
        std::min(IsThreadCount ? std::max(Count, MostThreads + LargestGroup)
                               : MostThreads + LargestGroup,
                 Size / OFFLOADCC_POOL_UNIT);
    Head.units = Size / OFFLOADCC_POOL_UNIT;
    Head.used = firstBlock();
    Link.write({Range.offset, unitOffset(1)}, &Head);
  }
  const bool Strides = !IsThreadCount && Count > MostThreads;
  const uint64_t Shares =
      Strides ? Head.threads : std::min<uint64_t>(Count, Head.threads);
  if (Shares > ClearedShares) {
    if (!Zeros.empty())
      Link.space().queue().wait();
    Zeros.resize(Shares - ClearedShares);
    Link.write(sharesBetween(ClearedShares, Shares), Zeros.data());
    ClearedShares = Shares;
  }
  return Strides ? MostThreads : Count;
}

offloadcc_pool Pool::readHead(const Channel &Link) const {
  offloadcc_pool Now = {};
  if (Head.units)
    Link.read({Range.offset, unitOffset(1)}, &Now);
  Link.space().queue().wait();
  return Now;
}

std::string Pool::site(uint32_t Message) const {
  if (Message >= Sites.size())
    throw Error(
        "the pool is damaged; the device may have written out of bounds");
  return Sites[Message] + std::string(": ");
}

void Pool::growIfRanOut(const Channel &Link) const {
  if (IsChosen || Size == Largest ||
      readHead(Link).trouble % 4 != OFFLOADCC_POOL_RAN_OUT)
    return;
  GrownSize = 4 * Size;
  throw PoolHasGrown("the pool has run out");
}

void Pool::explainFailure(const Channel &Link) const {
  const uint32_t Trouble = readHead(Link).trouble;
  if (!Trouble)
    return;
  if (Trouble % 4 == OFFLOADCC_POOL_FOREIGN_BLOCK)
    throw NeedsHostHeap(site(Trouble / 4) +
                        "the device frees memory that it has not allocated in "
                        "this call; only a CPU target can free the host's "
                        "memory, or grow its containers");
  throw LocatedError(
      site(Trouble / 4) + "the device has run out of its pool of " +
      std::to_string(Size) + " bytes; OFFLOADCC_POOL_SIZE sets that size");
}

/// The offsets into the pool that the pieces hold at any alignment, in order.
std::vector<uint64_t>
Pool::findPointers(const Channel &Link,
                   const std::vector<Placed> &Pieces) const {
  std::vector<uint64_t> Found;
  uint64_t Word = 0;
  Link.receive(Pieces, [&](const Placed &Part, const std::byte *Bytes) {
    for (const std::byte Next : std::span(Bytes, Part.Host.size())) {
      Word = Word >> 8 | static_cast<uint64_t>(Next) << 56;
      if (Word - Range.host <= Size)
        Found.push_back(Word - Range.host);
    }
  });
  std::ranges::sort(Found);
  return Found;
}

void Pool::requireNoSurvivor(const Channel &Link,
                             const std::vector<Placed> &Written) const {
  if (!ClearedShares)
    return;
  std::vector<offloadcc_pool_share> Shares(ClearedShares);
  Link.read(sharesBetween(0, ClearedShares), Shares.data());
  const uint32_t Used = readHead(Link).used;
  uint32_t Held = 0;
  for (const offloadcc_pool_share &Each : Shares)
    Held += Each.held;
  // What nothing points to is only leaked.
  const std::vector<uint64_t> Pointers =
      Held ? findPointers(Link, Written) : std::vector<uint64_t>();
  if (Pointers.empty())
    return;
  std::vector<offloadcc_pool_block> Units(std::min(Used, Head.units));
  Link.read({Range.offset, unitOffset(Units.size())}, Units.data());
  Link.space().queue().wait();
  for (uint64_t Start = firstBlock(), End = 0; Start < Units.size();
       Start = End) {
    End = Start + 1 + (uint64_t(1) << Units[Start].order % 32);
    const auto Next =
        std::ranges::upper_bound(Pointers, Start * OFFLOADCC_POOL_UNIT);
    if (Units[Start].is_held && Next != Pointers.end() &&
        *Next <= End * OFFLOADCC_POOL_UNIT)
      throw NeedsHostHeap(site(Units[Start].link) +
                          "memory that the device allocates here would outlive "
                          "the call; allocate it on the host, or use a CPU "
                          "target");
  }
}

} // namespace offloadcc::runtime
