#include "memory/Reachability.h"

#include "Error.h"
#include "memory/HostRead.h"

#include <algorithm>
#include <memory_resource>
#include <span>
#include <unordered_map>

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

  std::vector<Span> Found, TooLarge;

private:
  void scan(Span Extent);
  void follow(uint64_t Address, uint32_t Flags);
  void addPointee(Span Extent, uint32_t Flags);

  const std::vector<Root> &Roots;
  ExtentFinder &Finder;
  uint64_t Largest;
  size_t Scanned = 0;
  std::pmr::monotonic_buffer_resource Pool;
  std::pmr::unordered_map<uint64_t, uint64_t> FollowedEnds{&Pool};
};

} // namespace

void Search::add(Span Extent, uint32_t Flags) {
  Extent.Flags |= Flags;
  if (Extent.has(Span::ReadOnly))
    Extent.Flags &= ~Span::Written;
  Found.push_back(Extent);
}

static std::optional<Span> findEndingAt(uint64_t Address,
                                        ExtentFinder &Finder) {
  const auto Before = Finder.findKnown(Address - 1);
  return Before && Before->End == Address ? Before : std::nullopt;
}

std::vector<Span> extentsAround(uint64_t Pointer, ExtentFinder &Finder,
                                bool LooksBack) {
  std::vector<Span> Extents;
  const auto Known = Finder.findKnown(Pointer);
  if (!Known || (LooksBack && Known->Begin == Pointer))
    if (const auto Before = findEndingAt(Pointer, Finder))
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

void Search::addPointee(Span Extent, uint32_t Flags) {
  const bool IsOther = Extent.has(Span::OtherLibrary);
  if (Extent.has(Span::Code) ||
      (IsOther && Extent.size() > LargestOtherLibrary))
    return;
  // A registration may cover only the start of a block.
  uint64_t &End = FollowedEnds[Extent.Begin];
  if (Extent.End <= End)
    return;
  End = Extent.End;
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
  if (!Around || Around->Begin == Address)
    if (const auto Before = findEndingAt(Address, Finder))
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
    readHost({At, At + (Count * 8), Extent.Flags}, Words);
    for (const uint64_t Word : std::span(Words, Count))
      if (Word >= Lowest && Word < Highest)
        follow(Word, Inherited);
  }
}

void Search::close() {
  for (; Scanned < Found.size(); ++Scanned) {
    const Span Next = Found[Scanned];
    // What cannot fit is refused later, and is not worth reading first.
    if (Next.has(Span::Follow) && !Next.has(Span::Scratch) &&
        Next.size() <= Largest)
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
  return {std::move(State.Found), std::move(State.TooLarge)};
}

} // namespace offloadcc::runtime
