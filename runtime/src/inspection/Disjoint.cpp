// Groups whose hulls overlap form a cluster. Each cluster takes the first of
// these that can decide: a test that its iterations are in order, a table with
// a cell for each unit of its hull, or a sort.

#include "inspection/Disjoint.h"

#include "inspection/Scratch.h"
#include "memory/RadixSort.h"

#include <optional>

namespace offloadcc::runtime {

static bool isEmpty(Touched Range) { return Range.Begin >= Range.End; }

namespace {

/// The least range around those that were added.
struct Hull : Touched {
  Hull() : Touched{INT64_MAX, INT64_MIN} {}

  bool overlaps(Touched Range) const {
    return Range.Begin < End && Begin < Range.End;
  }
  void add(Touched Range) {
    Begin = std::min(Begin, Range.Begin);
    End = std::max(End, Range.End);
  }
  uint64_t distanceTo(int64_t Position) const {
    return static_cast<uint64_t>(Position) - static_cast<uint64_t>(Begin);
  }
};

struct Group {
  const Touched *Ranges;
  bool IsStored;
  Hull All = {};
  /// Each range lies outside the hull of those before it.
  bool IsOrdered = true;
  /// The bits in which its positions differ.
  uint64_t Varying = 0;
};

/// How far ranges reach, for any iteration but the one that asks.
class Reach {
public:
  uint64_t ofOthers(uint64_t Iteration) const {
    return Iteration == Leader ? Second : First;
  }
  void add(uint64_t Iteration, uint64_t End) {
    if (Iteration != Leader)
      Second = std::max(Second, std::min(First, End));
    if (End > First) {
      First = End;
      Leader = Iteration;
    }
  }

private:
  uint64_t First = 0, Second = 0, Leader = 0;
};

struct Cluster {
  std::span<const Group> Groups;
  Hull All;
  uint64_t Count;

  bool isDisjoint() const;

private:
  bool isOrdered() const;
  std::optional<bool> byBitmap(int Shift) const;
  std::optional<bool> byOwners(int Shift) const;
  bool bySorting() const;
};

} // namespace

/// Nothing if a range is unknown.
static std::optional<Group> survey(std::span<const Touched> Ranges,
                                   bool IsStored) {
  Hull All;
  bool IsOrdered = true;
  uint64_t InAny = 0, InAll = UINT64_MAX;
  for (const Touched Range : Ranges) {
    if (isEmpty(Range)) {
      if (Range.End == INT64_MIN)
        return std::nullopt;
      continue;
    }
    IsOrdered &= !All.overlaps(Range);
    All.add(Range);
    InAny |= Range.Begin | Range.End;
    InAll &= Range.Begin & Range.End;
  }
  if (All.Begin == INT64_MIN)
    return std::nullopt;
  return Group{Ranges.data(), IsStored, All, IsOrdered, InAny ^ InAll};
}

bool Cluster::isOrdered() const {
  if (Groups.size() == 1)
    return Groups[0].IsOrdered;
  Hull Before;
  for (uint64_t I = 0; I < Count; ++I) {
    Hull Own;
    for (const Group &Each : Groups)
      if (!isEmpty(Each.Ranges[I]))
        Own.add(Each.Ranges[I]);
    if (Before.overlaps(Own))
      return false;
    Before.add(Own);
  }
  return true;
}

/// For one group. A unit has `1 << Shift` bytes.
std::optional<bool> Cluster::byBitmap(int Shift) const {
  constexpr uint64_t WordsPerRange = 4;
  const uint64_t Words = ((All.distanceTo(All.End) >> Shift) / 64) + 1;
  if (Words > WordsPerRange * Count)
    return std::nullopt;
  const auto Taken = scratchArray<uint64_t>(Words);
  if (!Taken)
    return std::nullopt;
  std::fill_n(Taken.get(), Words, 0);
  const Hull Whole = All;
  for (const Touched Range : std::span(Groups[0].Ranges, Count)) {
    if (isEmpty(Range))
      continue;
    const uint64_t First = Whole.distanceTo(Range.Begin) >> Shift;
    const uint64_t Last = (Whole.distanceTo(Range.End) >> Shift) - 1;
    uint64_t Bits = UINT64_MAX << (First % 64);
    for (uint64_t At = First / 64; At <= Last / 64; ++At, Bits = UINT64_MAX) {
      if (At == Last / 64)
        Bits &= UINT64_MAX >> (63 - (Last % 64));
      if (Taken[At] & Bits)
        return false;
      Taken[At] |= Bits;
    }
  }
  return true;
}

/// Notes which iteration stores each unit. The stores come first.
std::optional<bool> Cluster::byOwners(int Shift) const {
  constexpr uint64_t UnitsPerRange = 8;
  const uint64_t Units = All.distanceTo(All.End) >> Shift;
  const uint64_t Room = UnitsPerRange * Count * Groups.size();
  if (Units > Room || Count >= UINT32_MAX)
    return std::nullopt;
  const auto Owners = scratchArray<uint32_t>(Units);
  if (!Owners)
    return std::nullopt;
  std::fill_n(Owners.get(), Units, UINT32_MAX);
  // Many iterations may read the same long range.
  uint64_t VisitsLeft = 2 * Room;
  for (const Group &Each : Groups)
    for (uint32_t I = 0; I < Count; ++I) {
      const Touched Range = Each.Ranges[I];
      if (isEmpty(Range))
        continue;
      const std::span Own(Owners.get() + (All.distanceTo(Range.Begin) >> Shift),
                          Owners.get() + (All.distanceTo(Range.End) >> Shift));
      if (__builtin_sub_overflow(VisitsLeft, Own.size(), &VisitsLeft))
        return std::nullopt;
      for (uint32_t &Owner : Own) {
        if (Owner != UINT32_MAX && Owner != I)
          return false;
        if (Each.IsStored)
          Owner = I;
      }
    }
  return true;
}

bool Cluster::bySorting() const {
  struct Item {
    uint64_t Begin, End, Iteration : 63, IsStored : 1;
  };
  const auto Room = scratchArray<Item>(2 * Count * Groups.size());
  if (!Room)
    return false;
  size_t Size = 0;
  for (const Group &Each : Groups)
    for (uint64_t I = 0; I < Count; ++I)
      if (const Touched Range = Each.Ranges[I]; !isEmpty(Range))
        Room[Size++] = {All.distanceTo(Range.Begin), All.distanceTo(Range.End),
                        I, Each.IsStored};
  std::span Items(Room.get(), Size);
  if (Size < Radix)
    std::ranges::sort(Items, {}, &Item::Begin);
  else
    Items = radixSort(Items, {Room.get() + Size, Size});

  Reach Stores, Accesses;
  for (const Item &Each : Items) {
    if ((Each.IsStored ? Accesses : Stores).ofOthers(Each.Iteration) >
        Each.Begin)
      return false;
    Accesses.add(Each.Iteration, Each.End);
    if (Each.IsStored)
      Stores.add(Each.Iteration, Each.End);
  }
  return true;
}

bool Cluster::isDisjoint() const {
  if (isOrdered())
    return true;
  uint64_t Varying = 0;
  for (const Group &Each : Groups)
    Varying |= Each.Varying | All.distanceTo(Each.All.Begin);
  const int Shift = std::countr_zero(Varying);
  const auto Verdict = Groups.size() == 1 ? byBitmap(Shift) : byOwners(Shift);
  return Verdict ? *Verdict : bySorting();
}

bool areDisjoint(const Touched *Ranges, int64_t Count, int64_t Groups,
                 int64_t Written) {
  if (Count <= 0 || Groups <= 0)
    return true;
  const auto Room = scratchArray<Group>(Groups);
  if (!Ranges || !Room)
    return false;
  Group *const Begin = Room.get(), *End = Begin;
  for (int64_t G = 0; G < Groups; ++G) {
    const auto Next =
        survey({Ranges + (G * Count), static_cast<size_t>(Count)}, G < Written);
    if (!Next)
      return false;
    const auto MeetsIt = [&](const Group &Each) {
      return Each.IsStored && Each.All.overlaps(Next->All);
    };
    if (Next->IsStored ? !isEmpty(Next->All) : std::any_of(Begin, End, MeetsIt))
      *End++ = *Next;
  }

  std::ranges::sort(Begin, End, {},
                    [](const Group &Each) { return Each.All.Begin; });
  for (Group *First = Begin, *Last = Begin; First != End; First = Last) {
    Hull All = First->All;
    while (++Last != End && All.overlaps(Last->All))
      All.add(Last->All);
    std::partition(First, Last,
                   [](const Group &Each) { return Each.IsStored; });
    if (!Cluster{{First, Last}, All, static_cast<uint64_t>(Count)}.isDisjoint())
      return false;
  }
  return true;
}

} // namespace offloadcc::runtime
