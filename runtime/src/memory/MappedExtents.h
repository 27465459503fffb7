#ifndef OFFLOADCC_RUNTIME_MEMORY_MAPPEDEXTENTS_H
#define OFFLOADCC_RUNTIME_MEMORY_MAPPEDEXTENTS_H

#include "memory/HeapBlocks.h"
#include "memory/Mappings.h"

namespace offloadcc::runtime {

/// Notes where the loader keeps its records and the main thread's variables. It
/// is to be called before the program maps anything that could merge with them.
void noteLoadersPages();

/// Finds extents in the kernel's list of mappings, for one call. The list does
/// not say where an object ends, so an extent takes in its neighbours, up to
/// memory that is known to have another owner.
class MappedExtents {
public:
  explicit MappedExtents(const HeapSearch &Heap) : Heap(Heap) {}

  /// What the program may have mapped itself. This leaves out the loaded
  /// `Segments`, the memory of the loader and the allocator, threads' stacks
  /// and the runtime's buffers, through which a stale pointer would lead a scan
  /// into everything.
  std::optional<Span> findOwnedByProgram(uint64_t Address,
                                         const std::vector<Span> &Segments);
  /// Any mapping, with the neighbours of its kind.
  std::optional<Span> findAny(uint64_t Address);

  /// Whether the kernel lets the process read or write there.
  bool isAccessible(uint64_t Address);

private:
  /// The parts of an accessible mapping that an extent may have, sorted.
  std::vector<Span> programsParts(const Mapping &Of,
                                  const std::vector<Span> &Segments);
  Span threadStackIn(const Mapping &Of);
  template <typename Divider>
  std::optional<Span> grow(const Mapping &First, uint64_t Address,
                           uint64_t WidestGuard, Divider PartsOf);

  const HeapSearch &Heap;
  MappingList List;
  /// What `findOwnedByProgram` has found, and what it has left out. Both are
  /// sorted and disjoint.
  std::vector<Span> Owned, Foreign;
};

} // namespace offloadcc::runtime

#endif
