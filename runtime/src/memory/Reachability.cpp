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
  Search(ExtentFinder &Finder, uint64_t Largest)
      : Finder(Finder), Largest(Largest) {}

  void addRoot(const Root &Shared);
  /// Scans all that has been added, and all that this adds.
  void close();

  std::vector<Span> Found;

private:
  void add(Span Extent, uint32_t Flags);
  void scan(Span Extent);
  void follow(uint64_t Address, uint32_t Flags);
  void addPointee(Span Extent, uint32_t Flags);
  std::optional<Span> findEndingAt(uint64_t Address);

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

std::optional<Span> Search::findEndingAt(uint64_t Address) {
  const auto Before = Finder.findKnown(Address - 1);
  return Before && Before->End == Address ? Before : std::nullopt;
}

void Search::addRoot(const Root &Shared) {
  const uint64_t Address = Shared.Address;
  if (Shared.Size) {
    add({Address, Address + Shared.Size}, Shared.Flags);
    return;
  }
  const auto Known = Finder.findKnown(Address);
  const auto Around = Known ? Known : Finder.findMapping(Address);
  // An address on an edge may as well be one past the end of what lies before.
  const auto Before =
      !Known || Known->Begin == Address ? findEndingAt(Address) : std::nullopt;
  if (!Around && !Before)
    throw Error("'" + std::string(Shared.Name) + "' points to " +
                formatAddress(Address) +
                ", which is in no memory that the runtime knows; if it is "
                "valid, give its extent to offloadcc_register_memory");
  for (const auto &Extent : {Around, Before})
    if (Extent)
      add(*Extent, Shared.Flags);
}

void Search::addPointee(Span Extent, uint32_t Flags) {
  const bool IsOther = Extent.has(Span::OtherLibrary);
  if (Extent.has(Span::Code) ||
      Extent.size() > (IsOther ? LargestOtherLibrary : Largest))
    return;
  // A registration may cover only the start of a block.
  uint64_t &End = FollowedEnds[Extent.Begin];
  if (Extent.End <= End)
    return;
  End = Extent.End;
  add(Extent, IsOther ? Flags & ~Span::Follow : Flags);
}

void Search::follow(uint64_t Address, uint32_t Flags) {
  const auto Around = Finder.findKnown(Address);
  if (Around)
    addPointee(*Around, Flags);
  if (!Around || Around->Begin == Address)
    if (const auto Before = findEndingAt(Address))
      addPointee(*Before, Flags);
}

void Search::scan(Span Extent) {
  constexpr uint64_t Lowest = 1 << 16;
  constexpr uint64_t Highest = uint64_t(1) << 56;
  const uint32_t Inherited = Extent.Flags & (Span::Written | Span::Follow);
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

std::vector<Span> findReachable(const std::vector<Root> &Roots,
                                ExtentFinder &Finder, uint64_t Largest) {
  Search State(Finder, Largest);
  // An allocation is followed once, so it must get its widest flags first.
  for (const uint32_t Written : {Span::Written, 0U}) {
    for (const Root &Shared : Roots)
      if ((Shared.Flags & Span::Written) == Written)
        State.addRoot(Shared);
    State.close();
  }
  return std::move(State.Found);
}

} // namespace offloadcc::runtime
