#include "Covers.h"

using namespace llvm;

namespace offloadcc {

Covers Covers::unreachable() {
  Covers None;
  None.Reachable = false;
  return None;
}

static Symbolic guardsOf(const ByteRange &Bytes) {
  return Symbolic(0).provided(Bytes.Begin).provided(Bytes.End);
}

/// Whether A says all that the other does, under no further guard.
static bool implies(const ByteRange &A, const ByteRange &Other) {
  return A.contains(Other) &&
         std::ranges::includes(guardsOf(Other).Guards, guardsOf(A).Guards);
}

void Covers::add(OuterRoot Root, ByteRange Bytes) {
  constexpr size_t MaxCovers = 48;
  if (!Reachable || !Bytes.isKnown())
    return;
  for (auto *Each = Ranges.data(); Each != Ranges.data() + Ranges.size();
       ++Each) {
    const ByteRange &Old = Each->second;
    if (Each->first != Root)
      continue;
    if (implies(Old, Bytes))
      return;
    bool Follows = (Bytes.Begin - Old.End).constant() == 0;
    if (!Follows && (Old.Begin - Bytes.End).constant() != 0)
      continue;
    Symbolic Both = guardsOf(Old).provided(guardsOf(Bytes));
    ByteRange Joined{(Follows ? Old : Bytes).Begin,
                     (Follows ? Bytes : Old).End + Both};
    Ranges.erase(Ranges.begin() + (Each - Ranges.data()));
    return add(Root, std::move(Joined));
  }
  if (Ranges.size() < MaxCovers)
    Ranges.emplace_back(Root, std::move(Bytes));
}

void Covers::meet(const Covers &Other) {
  if (!Other.Reachable)
    return;
  if (!Reachable) {
    *this = Other;
    return;
  }
  Covers Common;
  for (const auto &[Root, Mine] : Ranges)
    for (const auto &[Same, Theirs] : Other.Ranges) {
      if (Root != Same)
        continue;
      if (implies(Theirs, Mine))
        Common.add(Root, Mine);
      else if (implies(Mine, Theirs))
        Common.add(Root, Theirs);
      // A map and the loop that stands in for it differ only in their guards.
      else if (Mine.contains(Theirs) && Theirs.contains(Mine))
        Common.add(Root, {Mine.Begin, Mine.End + guardsOf(Theirs)});
    }
  *this = std::move(Common);
}

void Covers::addLoop(const Covers &Iteration, const Symbolic &Index,
                     const Symbolic &Low, const Symbolic &High,
                     Symbols &Terms) {
  std::optional<unsigned> Number = Terms.innermost(Index);
  if (!Number)
    return;
  auto IsOutside = [&](const Symbolic &Value) {
    return Value && Terms.innermost(Value) < Number;
  };
  Symbolic Trips = (High - Low + 1).provided(Index);
  for (const auto &[Root, Bytes] : Iteration.Ranges) {
    Symbolic Size = Bytes.End - Bytes.Begin;
    auto [Stride, Start] = Bytes.Begin.linearIn(*Number);
    if (!IsOutside(Size) || !IsOutside(Stride) || !IsOutside(Start))
      continue;
    if (Stride.constant() == 0) {
      add(Root, {Bytes.Begin, Bytes.End + Terms.notNegative(Trips - 1)});
      continue;
    }
    bool Rises = (Stride - Size).constant() == 0;
    if (!Rises && (Stride + Size).constant() != 0)
      continue;
    Symbolic First = Start + (Stride * (Rises ? Low : High));
    add(Root, {First, First + (Size * Trips) + Terms.notNegative(Trips)});
  }
}

std::vector<ByteRange> Covers::exposed(OuterRoot Root, const ByteRange &Bytes,
                                       Symbols &Terms) const {
  ByteRange All{Terms.bound(false, Bytes.Begin), Terms.bound(true, Bytes.End)};
  const ByteRange *Hole = nullptr;
  for (const auto &[Same, Cover] : Ranges) {
    if (Same != Root)
      continue;
    // The range is empty, unless a guard fails.
    if (Cover.contains(Bytes) || Cover.contains(All))
      return {{0, guardsOf(Cover).provided(
                      guardsOf(Cover.contains(Bytes) ? Bytes : All))}};
    if (!Terms.innermost(Cover.Begin) && !Terms.innermost(Cover.End) &&
        (!Hole || !(Cover.End - Cover.Begin).constant()))
      Hole = &Cover;
  }
  if (!Hole || !All.isKnown())
    return {All};
  Symbolic Valid = guardsOf(*Hole).provided(guardsOf(All));
  std::vector<ByteRange> Sides;
  if (!isAtMost(Hole->Begin, All.Begin))
    Sides.push_back(
        {All.Begin, Terms.extreme(false, All.End, Hole->Begin) + Valid});
  if (!isAtMost(All.End, Hole->End))
    Sides.push_back(
        {Terms.extreme(true, All.Begin, Hole->End), All.End + Valid});
  return Sides;
}

void include(std::vector<ByteRange> &List, ByteRange Bytes, Symbols &Terms) {
  constexpr size_t MaxRanges = 8;
  // Ranges whose ends are this close are one stencil or one struct.
  constexpr int64_t Near = 128;
  if (!List.empty() && !List.front().isKnown())
    return;
  auto IsEmpty = [](const ByteRange &R) {
    return (R.End - R.Begin).constant() == 0;
  };
  if (Bytes.isKnown() && IsEmpty(Bytes) && guardsOf(Bytes).Guards.empty())
    return;
  auto IsNear = [&](const Symbolic &A, const Symbolic &Other) {
    return std::abs((A - Other).constant().value_or(Near + 1)) <= Near;
  };
  auto Old = find_if(List, [&](const ByteRange &R) {
    return IsEmpty(R) == IsEmpty(Bytes) &&
           (R.contains(Bytes) || Bytes.contains(R) ||
            (IsNear(R.Begin, Bytes.Begin) && IsNear(R.End, Bytes.End)));
  });
  if (Old == List.end() && List.size() >= MaxRanges)
    --Old;
  if (Old != List.end()) {
    Bytes = {Terms.extreme(false, Old->Begin, Bytes.Begin),
             Terms.extreme(true, Old->End, Bytes.End)};
    List.erase(Old);
  }
  if (!Bytes.isKnown())
    List = {ByteRange()};
  else
    List.push_back(std::move(Bytes));
}

} // namespace offloadcc
