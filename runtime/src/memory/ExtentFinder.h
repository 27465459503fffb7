#ifndef OFFLOADCC_RUNTIME_MEMORY_EXTENTFINDER_H
#define OFFLOADCC_RUNTIME_MEMORY_EXTENTFINDER_H

#include "memory/HeapBlocks.h"

#include <memory>

namespace offloadcc::runtime {

/// Finds the allocation around an address, for one upload. Heap blocks that it
/// has found stay readable for as long as it exists.
class ExtentFinder {
public:
  /// `Home` is an address in the object whose code is running. `Glue` is the
  /// part of the stack between the runtime and the program's own frames.
  ExtentFinder(const void *Home, Span Glue);

  /// An allocation that the program is known to have made.
  std::optional<Span> findKnown(uint64_t Address);

  std::optional<Span> findBlock(uint64_t Address) const {
    return Heap.find(Address);
  }

  /// The mapping around the address, whatever else is in it.
  std::optional<Span> findMapping(uint64_t Address);

private:
  std::optional<Span> findOnStack(uint64_t Address);
  std::optional<Span> findStatic(uint64_t Address);

  const void *Home;
  Span Glue;
  Span OwnStack;
  HeapSearch Heap;
  std::shared_ptr<const std::vector<Span>> Registered;
  // Each is listed when it is first needed.
  std::optional<std::vector<Span>> Segments, Stacks, Mapped, Process;
};

} // namespace offloadcc::runtime

#endif
