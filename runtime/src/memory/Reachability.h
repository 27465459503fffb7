#ifndef OFFLOADCC_RUNTIME_MEMORY_REACHABILITY_H
#define OFFLOADCC_RUNTIME_MEMORY_REACHABILITY_H

#include "memory/ExtentFinder.h"

namespace offloadcc::runtime {

/// The arguments of one call to `offloadcc_share`.
struct Root {
  uint64_t Address;
  uint64_t Size;
  uint32_t Flags;
  const char *Name;
};

/// The memory of the roots, and all that can be reached from those marked
/// `Follow`, in no order and with overlaps. Every aligned word that points into
/// a known allocation counts as a pointer, unless that allocation is larger
/// than `Largest`. Throws if the extent of a root cannot be known.
std::vector<Span> findReachable(const std::vector<Root> &Roots,
                                ExtentFinder &Finder, uint64_t Largest);

} // namespace offloadcc::runtime

#endif
