#ifndef OFFLOADCC_RUNTIME_CAPTURE_OBJECTBOUNDS_H
#define OFFLOADCC_RUNTIME_CAPTURE_OBJECTBOUNDS_H

#include "memory/Span.h"

#include <map>

namespace offloadcc::runtime {

/// Narrows a stack to one frame, and a segment to one variable. That is too
/// slow for a call, but keeps an object's neighbours out of a capture.
class ObjectBounds {
public:
  /// Notes the frames of the calling thread.
  ObjectBounds();

  /// The part of a stack or a segment that holds the object at `Address`.
  Span narrow(Span Extent, uint64_t Address);

private:
  Span aroundVariable(Span Segment, uint64_t Address);

  /// Sorted.
  std::vector<uint64_t> FrameEdges;
  /// By the address of their program or library. Sorted and disjoint.
  std::map<uint64_t, std::vector<Span>> Variables;
};

} // namespace offloadcc::runtime

#endif
