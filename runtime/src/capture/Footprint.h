#ifndef OFFLOADCC_RUNTIME_CAPTURE_FOOTPRINT_H
#define OFFLOADCC_RUNTIME_CAPTURE_FOOTPRINT_H

#include "capture/CaptureFile.h"
#include "capture/LoadedModule.h"

namespace offloadcc::runtime {

/// The memory of a call that is about to be made. Each list of spans is sorted
/// and disjoint.
struct Footprint {
  /// What the call can read or update, and what it only overwrites.
  std::vector<Span> Read, Overwritten;
  /// Those spans, widened to reach the pointers that lead to them. A replay
  /// allocates these, so each byte lies at the same distance from its pointer.
  std::vector<Span> Room;
  std::vector<CapturedCall::Name> Names;
};

/// `Module` holds the entry. `CallerFrame` is where the program's own stack
/// frames end.
Footprint findFootprint(const offloadcc_signature &Signature, void **Arguments,
                        const LoadedModule &Module, const void *CallerFrame);

} // namespace offloadcc::runtime

#endif
