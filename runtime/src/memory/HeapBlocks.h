#ifndef OFFLOADCC_RUNTIME_MEMORY_HEAPBLOCKS_H
#define OFFLOADCC_RUNTIME_MEMORY_HEAPBLOCKS_H

#include "memory/Span.h"

#include <cstddef>

namespace offloadcc::runtime {

/// Blocks start at multiples of this.
inline constexpr size_t HeapGranule = 16;

/// A block of this size may be a mapping of its own.
inline constexpr size_t LargeBlockSize = 1 << 15;

/// No search finds a block of the runtime or a driver. Only its large ones need
/// a record, so that they are not taken for what the program has mapped.
enum class Owner : uint8_t { Nobody, Program, Runtime };

/// Records a new block. Takes no lock, and does not call the allocator.
void recordBlock(const void *Block, size_t Size, Owner Whose);

/// The memory that the records take.
std::vector<Span> blockRecordPages();

enum class Forgotten : uint8_t {
  Unrecorded,
  Idle,
  /// A search may have found the block: give it to `freeAfterSearches`.
  MaybeInUse
};

/// To be called before the allocator takes a block back.
Forgotten forgetBlock(const void *Block);

void freeAfterSearches(void *Block);

/// The program's block that starts at `Address`, if there is one. It takes no
/// lock, so no other thread may be freeing that block.
std::optional<Span> blockStartingAt(uint64_t Address);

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

  /// The large blocks of any owner that reach into a mapping.
  std::vector<Span> largeBlocksIn(Span Pages) const;
};

} // namespace offloadcc::runtime

#endif
