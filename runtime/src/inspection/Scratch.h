// Temporary host memory. Each thread has its own, and keeps it for later calls.

#ifndef OFFLOADCC_RUNTIME_INSPECTION_SCRATCH_H
#define OFFLOADCC_RUNTIME_INSPECTION_SCRATCH_H

#include <cstdint>
#include <memory>

namespace offloadcc::runtime {

/// Starts at a page, and is not initialised. Null if there is no room.
void *takeScratch(uint64_t Size);

/// Also gives back all that the thread has taken since. Null is ignored.
void releaseScratch(const void *Start);

struct ScratchReleaser {
  void operator()(const void *Start) const { releaseScratch(Start); }
};

template <typename Element>
using ScratchArray = std::unique_ptr<Element[], ScratchReleaser>;

template <typename Element> ScratchArray<Element> scratchArray(uint64_t Count) {
  return ScratchArray<Element>(
      static_cast<Element *>(takeScratch(Count * sizeof(Element))));
}

} // namespace offloadcc::runtime

#endif
