#include "region/Requests.h"

#include "Error.h"

#include <algorithm>

namespace offloadcc::runtime {

/// No host memory lies here, and no tag has this bit.
static constexpr uint64_t FrameAddress = uint64_t(1) << 60;

uint32_t Requests::allocate(uint64_t Pointer, uint64_t Extent, Bounds Room,
                            uint32_t Flags, const char *Name) {
  if (Flags & OFFLOADCC_ALLOCATE_FRAME)
    Pointer = FrameAddress;
  if (Pointer + Extent < Pointer)
    throw Error("the size of '" + std::string(Name) +
                "' is impossible: " + std::to_string(Extent) + " bytes");
  Allocations.push_back({Pointer, Extent, Room, Flags, Name});
  return Allocations.size() - 1;
}

void Requests::check(uint32_t Number) const {
  if (Number >= Allocations.size())
    throw Error("the glue uses an allocation that it has not made");
}

void Requests::copy(uint32_t Number, Bounds Part, uint32_t Flags) {
  check(Number);
  // That some unknown bytes are overwritten says nothing.
  if (!Part.isKnown() && (Flags & Span::Overwritten))
    return;
  Allocations[Number].IsCopied = true;
  Copies.push_back({Number, Part, Flags});
}

static uint64_t advanced(uint64_t Pointer, int64_t Bytes) {
  uint64_t Sum = 0;
  if (!__builtin_add_overflow(Pointer, Bytes, &Sum))
    return Sum;
  return Bytes < 0 ? 0 : UINT64_MAX;
}

/// It may be empty.
static Span cut(Span Whole, uint64_t Pointer, Bounds Part) {
  if (Part.isKnown()) {
    Whole.Begin = std::max(Whole.Begin, advanced(Pointer, Part.Begin));
    Whole.End =
        std::max(Whole.Begin, std::min(Whole.End, advanced(Pointer, Part.End)));
    // Its ends are no longer next to the allocator's own fields.
    Whole.Flags &= ~Span::HeapBlock;
  }
  return Whole;
}

void Requests::findSpans(Allocation &Each, ExtentFinder &Finder) {
  const auto Take = [&](const std::vector<Span> &Extents) {
    for (const Span &Extent : Extents)
      if (const Span Part = cut(Extent, Each.Pointer, Each.Room); Part.size())
        Each.Spans.push_back(Part);
  };
  const Bounds Room = Each.Room;
  if (Room.isKnown() && Room.Begin >= Room.End)
    return;
  if (Each.Extent) {
    Take({{Each.Pointer, Each.Pointer + Each.Extent}});
    return;
  }
  const std::vector<Span> Extents = extentsAround(
      Each.Pointer, Finder,
      Room.isKnown() ? std::optional(Room.Begin < 0) : std::nullopt);
  Take(Extents);
  // A pointer for indices that start at one lies before its array.
  if (Each.Spans.empty() && Room.isKnown() && Room.Begin > 0)
    if (const auto Array = Finder.findKnown(advanced(Each.Pointer, Room.Begin)))
      Take({*Array});
  if (!Each.Spans.empty() || (Room.isKnown() && !Extents.empty()))
    return;
  if (Each.IsCopied && !(Each.Flags & OFFLOADCC_ALLOCATE_DOUBTFUL))
    refusePointer(Each.Name, Each.Pointer);
  // Its value can still be compared, stored and printed.
  if (Each.Pointer != UINT64_MAX)
    Each.Spans = {{Each.Pointer, Each.Pointer + 1, Span::Scratch}};
}

std::vector<Root> Requests::resolve(ExtentFinder &Finder) {
  std::vector<Root> Roots;
  Roots.reserve(Allocations.size() + Copies.size());
  for (Allocation &Each : Allocations) {
    if (Each.Pointer)
      findSpans(Each, Finder);
    for (const Span &Room : Each.Spans)
      Roots.push_back({{Room.Begin, Room.End, Span::Unread}, Each.Name});
  }
  for (const auto &[Number, Part, Flags] : Copies) {
    const Allocation &Of = Allocations[Number];
    for (const Span &Room : Of.Spans)
      if (Span Bytes = cut(Room, Of.Pointer, Part); Bytes.size()) {
        Bytes.Flags |= Flags;
        Roots.push_back({Bytes, Of.Name});
      }
  }
  return Roots;
}

std::vector<Span> Requests::reaches() const {
  std::vector<Span> Reaches;
  for (const Allocation &Each : Allocations) {
    if (!Each.Pointer || Each.Pointer >= FrameAddress)
      continue;
    Reaches.push_back({Each.Pointer, Each.Pointer + 1, Span::Scratch});
    for (const Span &Room : Each.Spans)
      Reaches.back() = {std::min(Reaches.back().Begin, Room.Begin),
                        std::max(Reaches.back().End, Room.End), Room.Flags};
  }
  return Reaches;
}

void Requests::requireNone(const std::vector<Span> &Unreadable,
                           ExtentFinder &Finder) const {
  if (Unreadable.empty())
    return;
  for (const auto &[Number, Part, Flags] : Copies) {
    const Allocation &Of = Allocations[Number];
    // Without bounds, all that is known to be needed is what it points to.
    const Bounds Needed = Part.isKnown() || Of.Extent ? Part : Bounds{0, 1};
    for (const Span &Room : Of.Spans)
      for (const Span &Hole :
           intersect({cut(Room, Of.Pointer, Needed)}, Unreadable))
        if (Finder.isAccessible(Hole.Begin))
          refuseUnreadable(Of.Name, Hole.Begin);
  }
}

uint64_t Requests::offset(uint32_t Number, const Layout &Arena) const {
  check(Number);
  const Allocation &Of = Allocations[Number];
  if (Of.Spans.empty())
    return Of.Pointer ? Arena.Head.sink_offset : 0;
  const uint64_t Anchor = Of.Spans.back().Begin;
  return Arena.offsetOf(Anchor).value_or(0) + (Of.Pointer - Anchor);
}

std::vector<uint64_t> Requests::addressesAt(uint64_t Offset,
                                            const Layout &Arena) const {
  std::vector<uint64_t> Addresses;
  for (const offloadcc_range &Range : Arena.Ranges)
    if (Offset - Range.offset <= Range.size)
      Addresses.push_back(Range.host + (Offset - Range.offset));
  for (uint32_t I = 0; I < Allocations.size(); ++I) {
    const Allocation &Each = Allocations[I];
    const uint64_t Address = Each.Pointer + (Offset - offset(I, Arena));
    if (Address == Each.Pointer ||
        std::ranges::any_of(Each.Spans, [&](const Span &Room) {
          return Address >= std::min(Room.Begin, Each.Pointer) &&
                 Address <= std::max(Room.End, Each.Pointer);
        }))
      Addresses.push_back(Address);
  }
  return Addresses;
}

bool Requests::mistakesForNull(const Layout &Arena) const {
  for (uint32_t I = 0; I < Allocations.size(); ++I)
    if (Allocations[I].Pointer && !offset(I, Arena))
      return true;
  return false;
}

} // namespace offloadcc::runtime
