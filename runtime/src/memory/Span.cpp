#include "memory/Span.h"

#include "memory/RadixSort.h"

#include <algorithm>

namespace offloadcc::runtime {

void sortSpans(std::vector<Span> &Spans) {
  if (Spans.size() < Radix) {
    std::ranges::sort(Spans, {}, &Span::Begin);
    return;
  }
  // A radix sort keeps the cost of a large structure linear in its nodes.
  std::vector<Span> Spare(Spans.size());
  if (radixSort<Span>(Spans, Spare).data() == Spare.data())
    Spans.swap(Spare);
}

void coalesce(std::vector<Span> &Sorted) {
  size_t Count = 0;
  bool EndsInHeapBlock = false;
  for (const Span Next : Sorted) {
    const bool IsBlock = Next.has(Span::HeapBlock);
    const uint64_t Bridge = EndsInHeapBlock && IsBlock ? HeapBridge : 0;
    if (Count == 0 || Next.Begin > Sorted[Count - 1].End + Bridge)
      Sorted[Count++] = {Next.Begin, Next.Begin, 0};
    Span &Last = Sorted[Count - 1];
    Last.Flags |= Next.Flags;
    if (Next.End > Last.End) {
      Last.End = Next.End;
      EndsInHeapBlock = false;
    }
    EndsInHeapBlock |= IsBlock && Next.End == Last.End;
  }
  Sorted.resize(Count);
}

std::vector<Span> subtract(const std::vector<Span> &From,
                           const std::vector<Span> &Holes) {
  std::vector<Span> Result;
  auto Hole = Holes.begin();
  for (Span Rest : From) {
    for (; Hole != Holes.end() && Hole->Begin < Rest.End; ++Hole) {
      if (Hole->Begin > Rest.Begin)
        Result.push_back({Rest.Begin, Hole->Begin, Rest.Flags});
      Rest.Begin = std::max(Rest.Begin, Hole->End);
      if (Hole->End > Rest.End)
        break;
    }
    if (Rest.Begin < Rest.End)
      Result.push_back(Rest);
  }
  return Result;
}

std::vector<Span> intersect(const std::vector<Span> &From,
                            const std::vector<Span> &Mask) {
  return Mask.empty() ? Mask : subtract(From, subtract(From, Mask));
}

void unite(std::vector<Span> &Into, const std::vector<Span> &More) {
  for (const Span &Each : More)
    if (Each.size())
      Into.push_back({Each.Begin, Each.End});
  sortSpans(Into);
  coalesce(Into);
}

bool overlapsAny(const std::vector<Span> &Sorted, Span Other) {
  const auto Found =
      std::ranges::upper_bound(Sorted, Other.Begin, {}, &Span::End);
  return Found != Sorted.end() && Found->overlaps(Other);
}

std::optional<Span> findSpan(const std::vector<Span> &Sorted,
                             uint64_t Address) {
  const auto Found = std::ranges::upper_bound(Sorted, Address, {}, &Span::End);
  if (Found != Sorted.end() && Found->contains(Address))
    return *Found;
  return std::nullopt;
}

} // namespace offloadcc::runtime
