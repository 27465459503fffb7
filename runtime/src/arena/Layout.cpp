#include "arena/Layout.h"

#include <algorithm>

namespace offloadcc::runtime {

/// The first offset from `Least` on that is aligned as `Address` is.
static uint64_t alignLike(uint64_t Least, uint64_t Address) {
  return Least + ((Address - Least) % OFFLOADCC_RANGE_ALIGNMENT);
}

Layout::Layout(std::vector<Span> Shared, size_t SlotCount, Span Dead) {
  sortSpans(Shared);
  std::vector<Span> Copied;
  std::vector<Span> Written;
  std::vector<Span> NotWrittenBack = {Dead};
  for (const Span &Each : Shared) {
    (Each.has(Span::Scratch) ? NotWrittenBack : Copied).push_back(Each);
    if (Each.has(Span::Written))
      Written.push_back(Each);
  }
  sortSpans(NotWrittenBack);
  for (std::vector<Span> *List : {&Shared, &Copied, &Written, &NotWrittenBack})
    coalesce(*List);

  Head.range_offset = sizeof Head + (SlotCount * sizeof(uint64_t));
  Head.range_count = Shared.size();
  uint64_t End = Head.range_offset + (Shared.size() * sizeof(offloadcc_range));
  Ranges.reserve(Shared.size());
  for (const Span &Each : Shared) {
    const uint64_t Offset = alignLike(End + OFFLOADCC_RANGE_GAP, Each.Begin);
    Ranges.push_back({Each.Begin, Each.size(), Offset});
    End = Offset + Each.size();
  }
  Head.sink_offset = alignLike(End + OFFLOADCC_RANGE_GAP, 0);
  Head.output_offset = Head.sink_offset + OFFLOADCC_SINK_SIZE;

  CopiedIn = place(Copied);
  WrittenBack = place(subtract(Written, NotWrittenBack));
}

std::vector<Placed> Layout::place(const std::vector<Span> &Sorted) const {
  std::vector<Placed> Result;
  Result.reserve(Sorted.size());
  auto Range = Ranges.begin();
  for (const Span &Each : Sorted) {
    while (Range->host + Range->size < Each.End)
      ++Range;
    Result.push_back({Each, Range->offset + (Each.Begin - Range->host)});
  }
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

std::vector<Span> planTransfers(uint64_t HeadSize,
                                const std::vector<Placed> &Pieces,
                                uint64_t Limit) {
  // Moving this much in vain costs less than another command.
  constexpr uint64_t WidestGap = 16 << 10;
  std::vector<Span> Transfers = {{0, HeadSize}};
  for (const Placed &Piece : Pieces) {
    if (Piece.Offset - Transfers.back().End > WidestGap ||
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
