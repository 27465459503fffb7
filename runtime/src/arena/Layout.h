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

/// Where everything lies in an arena: the head, the slots, the range table, the
/// data, the sink, and last the output.
class Layout {
public:
  /// `Shared` may be in any order and overlap. Nothing in `Dead` is written
  /// back.
  Layout(std::vector<Span> Shared, size_t SlotCount, Span Dead);

  /// Nothing if the address is neither in a range nor just past one.
  std::optional<uint64_t> offsetOf(uint64_t Address) const;

  /// With no room for output yet.
  offloadcc_arena Head = {};
  std::vector<offloadcc_range> Ranges;
  /// Sorted and disjoint.
  std::vector<Placed> CopiedIn, WrittenBack;

private:
  std::vector<Placed> place(const std::vector<Span> &Sorted) const;
};

/// Splits sorted pieces into transfers, as spans of offsets. The first starts
/// with the `HeadSize` bytes at offset zero. Pieces that lie close together
/// share a transfer, and none is larger than `Limit`.
std::vector<Span> planTransfers(uint64_t HeadSize,
                                const std::vector<Placed> &Pieces,
                                uint64_t Limit);

} // namespace offloadcc::runtime

#endif
