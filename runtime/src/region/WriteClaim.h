#ifndef OFFLOADCC_RUNTIME_REGION_WRITECLAIM_H
#define OFFLOADCC_RUNTIME_REGION_WRITECLAIM_H

#include "memory/Span.h"

namespace offloadcc::runtime {

/// A call's sole right to update some host memory on a device. Two calls that
/// each added to a copy of their own would lose one of the sums.
///
/// A call makes one claim, after it has its turns at the device and at resident
/// data, and waits only for earlier claims. So no wait is circular.
class WriteClaim {
public:
  /// Waits until no earlier claim overlaps these sorted and disjoint spans.
  explicit WriteClaim(std::vector<Span> Updated);
  WriteClaim(const WriteClaim &) = delete;
  WriteClaim &operator=(const WriteClaim &) = delete;
  ~WriteClaim();

private:
  bool overlaps(const WriteClaim &Other) const;

  std::vector<Span> Spans;
};

} // namespace offloadcc::runtime

#endif
