#ifndef OFFLOADCC_RUNTIME_REGION_REQUESTS_H
#define OFFLOADCC_RUNTIME_REGION_REQUESTS_H

#include "arena/Layout.h"
#include "memory/Reachability.h"

namespace offloadcc::runtime {

/// Bytes from a pointer, as abi.h describes them.
struct Bounds {
  int64_t Begin = OFFLOADCC_UNBOUNDED, End = OFFLOADCC_UNBOUNDED;

  bool isKnown() const {
    return Begin != OFFLOADCC_UNBOUNDED && End != OFFLOADCC_UNBOUNDED;
  }
};

/// What the glue asks for before the upload, in terms of pointers, and the host
/// memory that this comes to.
class Requests {
public:
  /// `Flags` are those of `offloadcc_allocate`. Returns the number.
  uint32_t allocate(uint64_t Pointer, uint64_t Extent, Bounds Room,
                    uint32_t Flags, const char *Name);
  /// `Flags` are a span's.
  void copy(uint32_t Number, Bounds Part, uint32_t Flags);

  /// Throws if memory is needed whose extent cannot be known.
  std::vector<Root> resolve(ExtentFinder &Finder);

  /// Throws if the call needs some of these sorted pages, after `resolve`.
  /// Bounds may be generous, so guard pages within them are no fault.
  void requireNone(const std::vector<Span> &Unreadable,
                   ExtentFinder &Finder) const;

  /// For each allocation in host memory, from its pointer to the far end of its
  /// room, after `resolve`. One whose pointer may be invalid is marked
  /// `Scratch`.
  std::vector<Span> reaches() const;

  /// The offset of an allocation's pointer, after `resolve`.
  uint64_t offset(uint32_t Number, const Layout &Arena) const;
  /// The host addresses that an offset may stand for. A pointer that lies
  /// outside its own room may have the offset of other data.
  std::vector<uint64_t> addressesAt(uint64_t Offset, const Layout &Arena) const;
  /// Whether a pointer that is not null has the offset that stands for null.
  bool mistakesForNull(const Layout &Arena) const;

private:
  struct Allocation {
    uint64_t Pointer, Extent;
    Bounds Room;
    uint32_t Flags;
    const char *Name;
    bool IsCopied = false;
    /// The memory that it has room for.
    std::vector<Span> Spans = {};
  };
  struct Copy {
    uint32_t Number;
    Bounds Part;
    uint32_t Flags;
  };

  void check(uint32_t Number) const;
  static void findSpans(Allocation &Each, ExtentFinder &Finder);

  std::vector<Allocation> Allocations;
  std::vector<Copy> Copies;
};

} // namespace offloadcc::runtime

#endif
