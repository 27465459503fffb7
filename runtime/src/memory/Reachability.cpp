#include "memory/Reachability.h"

#include "Error.h"
#include "memory/HostRead.h"

#include <algorithm>
#include <bitset>
#include <span>
#include <unordered_map>
#include <utility>

namespace offloadcc::runtime {

/// Any stack points into the C library and the drivers. Their static data is
/// taken only up to this size, and is not scanned.
static constexpr uint64_t LargestOtherLibrary = 1 << 20;

namespace {

class Search {
public:
  Search(const std::vector<Root> &Roots, ExtentFinder &Finder, uint64_t Largest)
      : Roots(Roots), Finder(Finder), Largest(Largest) {}

  void add(Span Extent, uint32_t Flags);
  /// Scans all that has been added, and all that this adds.
  void close();

  std::vector<Span> Found, TooLarge, Unreadable;

private:
  void scan(Span Extent);
  bool isNew(Span Extent);
  void follow(uint64_t Address, uint32_t Flags);
  void addPointee(Span Extent, uint32_t Flags);

  const std::vector<Root> &Roots;
  ExtentFinder &Finder;
  uint64_t Largest;
  std::vector<Span> Unscanned;
  /// The starts of the heap blocks that have been followed, by stripe. A list's
  /// nodes mostly lie together, so this stays in the cache.
  static constexpr uint64_t Stripe = 512;
  std::unordered_map<uint64_t, std::bitset<Stripe>> FollowedBlocks;
  /// Of all other extents, by their starts.
  std::unordered_map<uint64_t, uint64_t> FollowedEnds;
};

} // namespace

void Search::add(Span Extent, uint32_t Flags) {
  Extent.Flags |= Flags;
  if (Extent.has(Span::ReadOnly))
    Extent.Flags &= ~Span::Written;
  // What cannot fit is refused later, and is not worth reading first.
  if (Extent.has(Span::Follow) && !Extent.has(Span::Scratch) &&
      Extent.size() <= Largest)
    Unscanned.push_back(Extent);
  // Nodes that were allocated one after another take one entry.
  if (!Found.empty() && Extent.has(Span::HeapBlock) &&
      Found.back().Flags == Extent.Flags) {
    Span &Last = Found.back();
    if (Extent.Begin - Last.End <= HeapBridge ||
        Last.Begin - Extent.End <= HeapBridge) {
      Last.Begin = std::min(Last.Begin, Extent.Begin);
      Last.End = std::max(Last.End, Extent.End);
      return;
    }
  }
  Found.push_back(Extent);
}

static std::optional<Span> findEndingAt(uint64_t Address,
                                        const std::optional<Span> &Around,
                                        ExtentFinder &Finder) {
  // Only another block can end where a heap block starts.
  const auto Before = Around && Around->has(Span::HeapBlock)
                          ? Finder.findBlock(Address - 1)
                          : Finder.findKnown(Address - 1);
  return Before && Before->End == Address ? Before : std::nullopt;
}

std::vector<Span> extentsAround(uint64_t Pointer, ExtentFinder &Finder,
                                std::optional<bool> LooksBack) {
  std::vector<Span> Extents;
  const auto Known = Finder.findKnown(Pointer);
  if (!Known || (Known->Begin == Pointer &&
                 LooksBack.value_or(!Known->has(Span::Narrowed))))
    if (const auto Before = findEndingAt(Pointer, Known, Finder))
      Extents.push_back(*Before);
  if (const auto Around = Known ? Known : Finder.findMapping(Pointer))
    Extents.push_back(*Around);
  return Extents;
}

void refusePointer(const char *Name, uint64_t Pointer) {
  throw Error("'" + std::string(Name) + "' points to " +
              formatAddress(Pointer) +
              ", which is in no memory that the runtime knows; if it is "
              "valid, give its extent to offloadcc_register_memory");
}

void refuseUnreadable(const char *Name, uint64_t Address) {
  throw Error("cannot read '" + std::string(Name) + "' at " +
              formatAddress(Address) +
              ", though it is mapped; is that past the end of a file?");
}

bool Search::isNew(Span Extent) {
  if (Extent.has(Span::HeapBlock)) {
    const uint64_t Granule = Extent.Begin / HeapGranule;
    auto Followed = FollowedBlocks[Granule / Stripe][Granule % Stripe];
    return !Followed && (Followed = true);
  }
  // A registration may cover only the start of a mapping.
  uint64_t &End = FollowedEnds[Extent.Begin];
  return Extent.End > std::exchange(End, std::max(End, Extent.End));
}

void Search::addPointee(Span Extent, uint32_t Flags) {
  const bool IsOther = Extent.has(Span::OtherLibrary);
  if (Extent.has(Span::Code | Span::Environment) ||
      (IsOther && Extent.size() > LargestOtherLibrary))
    return;
  if (!isNew(Extent))
    return;
  if (Extent.size() > Largest)
    TooLarge.push_back(Extent);
  else
    add(Extent, IsOther ? Flags & ~Span::Follow : Flags);
}

void Search::follow(uint64_t Address, uint32_t Flags) {
  const auto Around = Finder.findKnown(Address);
  if (Around)
    addPointee(*Around, Flags);
  // The device can translate any address that has room, so that must be copied.
  if (!Around || Around->has(Span::OtherLibrary) || Around->size() > Largest)
    for (const Root &Each : Roots)
      if (Each.Where.has(Span::Unread) && Each.Where.contains(Address))
        addPointee({Each.Where.Begin, Each.Where.End, Span::MayFault}, Flags);
  if (!Around || (Around->Begin == Address && !Around->has(Span::Narrowed)))
    if (const auto Before = findEndingAt(Address, Around, Finder))
      addPointee(*Before, Flags);
}

void Search::scan(Span Extent) {
  constexpr uint64_t Lowest = 1 << 16;
  constexpr uint64_t Highest = uint64_t(1) << 56;
  const uint32_t Inherited =
      Span::Follow |
      (Extent.has(Span::WrittenBeyond) ? Span::Written | Span::WrittenBeyond
                                       : 0);
  uint64_t Words[512];
  for (uint64_t At = (Extent.Begin + 7) & ~uint64_t(7); At + 8 <= Extent.End;
       At += sizeof Words) {
    const size_t Count = std::min(std::size(Words), (Extent.End - At) / 8);
    std::ranges::copy(readHost({At, At + (Count * 8), Extent.Flags}, Words),
                      std::back_inserter(Unreadable));
    for (const uint64_t Word : std::span(Words, Count))
      if (Word >= Lowest && Word < Highest)
        follow(Word, Inherited);
  }
}

void Search::close() {
  while (!Unscanned.empty()) {
    const Span Next = Unscanned.back();
    Unscanned.pop_back();
    scan(Next);
  }
}

Reachable findReachable(const std::vector<Root> &Roots, ExtentFinder &Finder,
                        uint64_t Largest) {
  Search State(Roots, Finder, Largest);
  // An allocation is followed once, so it must get its widest flags first.
  for (const uint32_t Written : {Span::WrittenBeyond, 0U}) {
    for (const Root &Shared : Roots)
      if ((Shared.Where.Flags & Span::WrittenBeyond) == Written)
        State.add(Shared.Where, 0);
    State.close();
  }
  Reachable Result{std::move(State.Found), std::move(State.TooLarge), {}};
  unite(Result.Unreadable, State.Unreadable);
  // A device that follows a pointer there must miss, and not find zeros.
  if (!Result.Unreadable.empty())
    for (const Span &Each : std::exchange(Result.Spans, {}))
      std::ranges::copy(Each.has(Span::Follow)
                            ? subtract({Each}, Result.Unreadable)
                            : std::vector{Each},
                        std::back_inserter(Result.Spans));
  return Result;
}

} // namespace offloadcc::runtime
