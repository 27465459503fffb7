#ifndef OFFLOADCC_RUNTIME_MEMORY_MAPPINGS_H
#define OFFLOADCC_RUNTIME_MEMORY_MAPPINGS_H

#include "memory/Span.h"

#include <cstdio>
#include <memory>

namespace offloadcc::runtime {

/// A line of /proc/self/maps. The kernel merges neighbours that are alike, and
/// splits what `madvise` or `mprotect` has made unlike.
struct Mapping : Span {
  enum Kinds : uint8_t {
    Anonymous,
    File,
    /// What the C library gets from `brk`.
    Heap,
    /// The main stack, the kernel's own pages, or a GPU's registers.
    System
  };

  Kinds Kind = Anonymous;
  /// It may be read or written. A CPU can read what it can write.
  bool IsAccessible = false;
};

/// Asks the kernel about addresses, and keeps the answers: one serves a single
/// call. A few questions cost less than the whole list does.
class MappingList {
public:
  std::optional<Mapping> find(uint64_t Address);
  /// Sorted.
  const std::vector<Mapping> &all();

private:
  std::FILE *file();
  void learnMore(uint64_t Address);
  /// This needs no open file, and works on every kernel.
  bool learnIfUnmapped(uint64_t Address);
  /// Of the first mapping that ends after the address, if the kernel answers.
  bool learnNext(uint64_t Address);

  struct Closer {
    void operator()(std::FILE *Stream) const { std::fclose(Stream); }
  };
  std::unique_ptr<std::FILE, Closer> Listing;
  // Both are sorted and disjoint.
  std::vector<Mapping> Known;
  std::vector<Span> Gaps;
  bool KnowsAll = false;
  unsigned Questions = 0;
  /// The latest addresses that were found to be unmapped.
  Span LastGap;
};

/// Every accessible mapping of the process, sorted.
std::vector<Span> processMappings();

} // namespace offloadcc::runtime

#endif
