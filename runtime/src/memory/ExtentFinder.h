#ifndef OFFLOADCC_RUNTIME_MEMORY_EXTENTFINDER_H
#define OFFLOADCC_RUNTIME_MEMORY_EXTENTFINDER_H

#include "memory/MappedExtents.h"

#include <functional>
#include <memory>

namespace offloadcc::runtime {

/// Finds the allocation around an address, for one upload. Heap blocks that it
/// has found stay readable for as long as it exists.
class ExtentFinder {
public:
  /// Gives the part of a stack or a segment that holds an address.
  using Narrower = std::function<Span(Span Extent, uint64_t Address)>;

  /// `Home` is an address in the object whose code is running. `Glue` is the
  /// part of the stack between the runtime and the program's own frames.
  ExtentFinder(const void *Home, Span Glue, Narrower Narrow = {});

  /// An allocation that the program has made, or memory that it may have
  /// mapped.
  std::optional<Span> findKnown(uint64_t Address);

  std::optional<Span> findBlock(uint64_t Address) const {
    return Heap.find(Address);
  }

  /// The mapping around the address, whatever else is in it.
  std::optional<Span> findMapping(uint64_t Address) {
    return Mapped.findAny(Address);
  }

  /// Whether the process has the right to read there. A read may still fail, as
  /// it does past the end of a file.
  bool isAccessible(uint64_t Address) { return Mapped.isAccessible(Address); }

private:
  const std::vector<Span> &segments();
  std::optional<Span> findOnStack(uint64_t Address);
  std::optional<Span> findStatic(uint64_t Address);

  const void *Home;
  Span Glue;
  Narrower Narrow;
  Span OwnStack;
  HeapSearch Heap;
  MappedExtents Mapped{Heap};
  std::shared_ptr<const std::vector<Span>> Registered;
  // Each is listed when it is first needed.
  std::optional<std::vector<Span>> Segments, Stacks;
};

} // namespace offloadcc::runtime

#endif
