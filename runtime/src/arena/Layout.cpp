#include "arena/Layout.h"

#include "offloadcc/arena_pool.h"

#include <algorithm>
#include <cstring>
#include <span>

namespace offloadcc::runtime {

/// The first offset from `Least` on that is aligned as `Address` is.
static uint64_t alignLike(uint64_t Least, uint64_t Address) {
  return Least + ((Address - Least) % OFFLOADCC_RANGE_ALIGNMENT);
}

offloadcc_range rangeAfter(uint64_t End, Span Host) {
  return {Host.Begin, Host.size(),
          alignLike(End + OFFLOADCC_RANGE_GAP, Host.Begin)};
}

static std::vector<Span> without(std::vector<Span> From,
                                 const std::vector<Span> &Holes) {
  return Holes.empty() ? std::move(From) : subtract(From, Holes);
}

Layout::Layout(std::vector<Span> Shared, size_t SlotCount, Span Dead,
               const RangeTable &Homes, uint64_t Floor, bool HasScratch)
    : TableCount(Homes.empty() ? 1 : 2) {
  for (const offloadcc_range &Home : Homes)
    Shared.push_back({Home.host, Home.host + Home.size, Span::Unread});
  sortSpans(Shared);
  std::vector<Span> Unwanted = {Dead};
  for (const Span &Each : Shared) {
    if (Each.has(Span::Scratch))
      Unwanted.push_back(Each);
    else if (!Each.has(Span::Unread))
      CopiedIn.push_back(Each);
    if (Each.has(Span::Written))
      Written.push_back(Each);
    if (Each.has(Span::Overwritten))
      Overwritten.push_back(Each);
  }
  sortSpans(Unwanted);
  for (auto *List : {&Shared, &CopiedIn, &Written, &Overwritten, &Unwanted}) {
    coalesce(*List);
    for (Span &Each : *List)
      Each.Flags &= ~Span::HeapBlock;
  }
  // Heap blocks that were bridged for a copy must lie in one range.
  for (const auto *List : {&CopiedIn, &Written})
    if (const auto Bridges = subtract(*List, Shared); !Bridges.empty())
      unite(Shared, Bridges);
  Written = without(std::move(Written), Unwanted);
  Overwritten = without(std::move(Overwritten), Unwanted);
  // A byte can be told to have changed only if it was copied in.
  if (const auto Missing = subtract(without(Written, Overwritten), CopiedIn);
      !Missing.empty()) {
    CopiedIn.insert(CopiedIn.end(), Missing.begin(), Missing.end());
    sortSpans(CopiedIn);
    coalesce(CopiedIn);
  }

  const uint64_t Slots = sizeof Head + (SlotCount * sizeof(uint64_t));
  Head.range_offset = ((std::max(Slots, Floor) + 7) & ~uint64_t(7)) + 8;
  Head.range_count = Shared.size() + HasScratch;
  uint64_t End = CopiedEnd =
      Head.range_offset +
      (TableCount * Head.range_count * sizeof(offloadcc_range));
  Ranges.reserve(Shared.size());
  auto Home = Homes.begin();
  for (const Span &Each : Shared) {
    if (Home != Homes.end() && Home->host == Each.Begin) {
      Ranges.push_back(*Home++);
      continue;
    }
    End = Ranges.emplace_back(rangeAfter(End, Each)).offset + Each.size();
    if (overlapsAny(CopiedIn, Each) || overlapsAny(Written, Each))
      CopiedEnd = End;
  }
  Head.sink_offset = alignLike(End + OFFLOADCC_RANGE_GAP, 0);
  Head.output_offset = Head.sink_offset + OFFLOADCC_SINK_SIZE;
}

offloadcc_range Layout::scratchRange() const {
  constexpr uint64_t Address = OFFLOADCC_POOL_ADDRESS;
  return rangeAfter(outputEnd(), {Address, Address + (uint64_t(1) << 60)});
}

Span Layout::writeTables(std::byte *Image) const {
  const uint64_t Size = Head.range_count * sizeof(offloadcc_range);
  const uint64_t ByOffset = Head.range_offset + ((TableCount - 1) * Size);
  const Span All{Head.range_offset - sizeof ByOffset, ByOffset + Size};
  std::memcpy(Image + All.Begin, &ByOffset, sizeof ByOffset);
  auto *Table = reinterpret_cast<offloadcc_range *>(Image + Head.range_offset);
  offloadcc_range *Second = std::ranges::copy(Ranges, Table).out;
  if (Head.range_count > Ranges.size())
    *Second++ = scratchRange();
  if (TableCount == 2)
    std::ranges::partial_sort_copy(
        std::span(Table, Second), std::span(Second, Head.range_count), {},
        &offloadcc_range::offset, &offloadcc_range::offset);
  return All;
}

std::vector<Placed> place(const RangeTable &Ranges,
                          const std::vector<Span> &Sorted) {
  std::vector<Placed> Result;
  Result.reserve(Sorted.size());
  auto Range = Ranges.begin();
  for (const Span &Each : Sorted) {
    while (Range->host + Range->size < Each.End)
      ++Range;
    Result.push_back({Each, Range->offset + (Each.Begin - Range->host)});
  }
  if (!std::ranges::is_sorted(Result, {}, &Placed::Offset))
    std::ranges::sort(Result, {}, &Placed::Offset);
  return Result;
}

std::optional<uint64_t> Layout::offsetOf(uint64_t Address) const {
  if (!Address)
    return 0;
  const auto After =
      std::ranges::upper_bound(Ranges, Address, {}, &offloadcc_range::host);
  if (After == Ranges.begin())
    return std::nullopt;
  const offloadcc_range &Range = *std::prev(After);
  if (Address - Range.host > Range.size)
    return std::nullopt;
  return Range.offset + (Address - Range.host);
}

std::vector<Span> planTransfers(const std::vector<Placed> &Pieces,
                                uint64_t Floor, uint64_t Limit) {
  // Moving this much in vain costs less than another command. It grows with the
  // number of commands, so that a few arrays move exactly and a scattered
  // structure moves fast.
  constexpr uint64_t GapPerTransfer = 1 << 10, WidestGap = 64 << 10;
  std::vector<Span> Transfers;
  for (const Placed &Piece : Pieces) {
    const uint64_t Gap =
        Transfers.empty() || Transfers.back().End < Floor
            ? 0
            : std::min(GapPerTransfer * (1 + (Transfers.size() / 8)),
                       WidestGap);
    if (Transfers.empty() || Piece.Offset - Transfers.back().End > Gap ||
        Piece.Offset - Transfers.back().Begin >= Limit)
      Transfers.push_back({Piece.Offset, Piece.Offset});
    while (Piece.endOffset() - Transfers.back().Begin > Limit) {
      const uint64_t Split = Transfers.back().Begin + Limit;
      Transfers.back().End = Split;
      Transfers.push_back({Split, Split});
    }
    Transfers.back().End = Piece.endOffset();
  }
  return Transfers;
}

} // namespace offloadcc::runtime
