#ifndef OFFLOADCC_RUNTIME_MEMORY_HEAPBLOCKS_H
#define OFFLOADCC_RUNTIME_MEMORY_HEAPBLOCKS_H

#include "memory/Span.h"

#include <cstddef>

namespace offloadcc::runtime {

/// Blocks start at multiples of this.
inline constexpr size_t HeapGranule = 16;

/// Records a new block. Takes no lock, and does not call the allocator.
void recordBlock(const void *Block, size_t Size);

enum class Forgotten : uint8_t {
  Unrecorded,
  Idle,
  /// A search may have found the block: give it to `freeAfterSearches`.
  MaybeInUse
};

/// To be called before the allocator takes a block back.
Forgotten forgetBlock(const void *Block);

void freeAfterSearches(void *Block);

/// While one exists, no recorded block goes back to the allocator. A scan can
/// reach another thread's block through a stale pointer, and must be able to
/// read it even if that thread frees it.
class HeapSearch {
public:
  HeapSearch();
  HeapSearch(const HeapSearch &) = delete;
  HeapSearch &operator=(const HeapSearch &) = delete;
  ~HeapSearch();

  /// The block that contains `Address` or ends there, in constant time.
  std::optional<Span> find(uint64_t Address) const;
};

} // namespace offloadcc::runtime

#endif
