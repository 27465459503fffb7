#ifndef OFFLOADCC_RUNTIME_MEMORY_REACHABILITY_H
#define OFFLOADCC_RUNTIME_MEMORY_REACHABILITY_H

#include "memory/ExtentFinder.h"

namespace offloadcc::runtime {

/// Host memory that the program has a name for.
struct Root {
  Span Where;
  const char *Name;
};

/// The allocation around a pointer. One on an edge may as well be past the end
/// of what lies before, which is then included if `LooksBack`, or if that is
/// unknown and the allocation is not `Narrowed`. Memory that is only known to
/// be mapped gives its whole mapping.
std::vector<Span> extentsAround(uint64_t Pointer, ExtentFinder &Finder,
                                std::optional<bool> LooksBack = {});

/// Says that the pointer of this name is in no extent.
[[noreturn]] void refusePointer(const char *Name, uint64_t Pointer);

/// Says that the data of this name is mapped, but that reading it faults.
[[noreturn]] void refuseUnreadable(const char *Name, uint64_t Address);

struct Reachable {
  /// In no order, and with overlaps.
  std::vector<Span> Spans;
  /// Allocations that were pointed to, and left out for their size.
  std::vector<Span> TooLarge;
  /// Pages that could not be scanned, and are left out. Sorted and disjoint.
  std::vector<Span> Unreadable;
};

/// The memory of the roots, and all that can be reached from those marked
/// `Follow`. Every aligned word that points into a known allocation counts as a
/// pointer, unless that allocation is larger than `Largest`.
Reachable findReachable(const std::vector<Root> &Roots, ExtentFinder &Finder,
                        uint64_t Largest);

} // namespace offloadcc::runtime

#endif
