#ifndef OFFLOADCC_RUNTIME_ARENA_LAYOUT_H
#define OFFLOADCC_RUNTIME_ARENA_LAYOUT_H

#include "memory/Span.h"
#include "offloadcc/arena.h"

namespace offloadcc::runtime {

/// Host memory, and the offset of its copy.
struct Placed {
  Span Host;
  uint64_t Offset;

  uint64_t endOffset() const { return Offset + Host.size(); }
};

/// Sorted by host address.
using RangeTable = std::vector<offloadcc_range>;

/// Where sorted spans lie, in the order of their offsets. Each must be inside
/// one of the ranges.
std::vector<Placed> place(const RangeTable &Ranges,
                          const std::vector<Span> &Sorted);

/// A range for `Host`, as soon after the offset `End` as it may lie.
offloadcc_range rangeAfter(uint64_t End, Span Host);

/// Where everything lies in an arena: the head, the slots, resident data, the
/// range tables, the other data, the sink, the output, and last scratch memory.
class Layout {
public:
  /// `Shared` may be in any order and overlap. Nothing in `Dead` is written
  /// back. `Homes` keep their offsets; each holds whatever touches it. The rest
  /// starts at the offset `Floor` or later. With `HasScratch`, the tables end
  /// with a range for scratch memory, so that a pointer to it can be stored.
  Layout(std::vector<Span> Shared, size_t SlotCount, Span Dead,
         const RangeTable &Homes = {}, uint64_t Floor = 0,
         bool HasScratch = false);

  /// Nothing if the address is neither in a range nor just past one.
  std::optional<uint64_t> offsetOf(uint64_t Address) const;

  uint64_t outputEnd() const {
    return Head.output_offset + (Head.output_capacity * sizeof(uint64_t));
  }
  /// It has no end, and an address where the host has no memory.
  offloadcc_range scratchRange() const;

  /// Writes the range tables into an image of the arena, and says where.
  Span writeTables(std::byte *Image) const;

  /// With no room for output yet.
  offloadcc_arena Head = {};
  RangeTable Ranges;
  /// Sorted and disjoint. What is overwritten is also among the written.
  std::vector<Span> CopiedIn, Written, Overwritten;
  /// The offset after all that the host reads or writes.
  uint64_t CopiedEnd = 0;

private:
  uint64_t TableCount;
};

/// Splits pieces, in the order of their offsets, into transfers, as spans of
/// offsets. Pieces from `Floor` on that lie close together share a transfer,
/// and none is larger than `Limit`.
std::vector<Span> planTransfers(const std::vector<Placed> &Pieces,
                                uint64_t Floor, uint64_t Limit);

} // namespace offloadcc::runtime

#endif
