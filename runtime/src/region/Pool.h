#ifndef OFFLOADCC_RUNTIME_REGION_POOL_H
#define OFFLOADCC_RUNTIME_REGION_POOL_H

#include "Error.h"
#include "offloadcc/arena_pool.h"
#include "region/Channel.h"

namespace offloadcc::runtime {

/// The call frees the host's memory, or leaves it memory of the pool.
class NeedsHostHeap : public LocatedError {
public:
  using LocatedError::LocatedError;
};

/// The pool ran out before the call had left any mark, and the next is larger.
/// So the call is to start again.
class PoolHasGrown : public Error {
public:
  using Error::Error;
};

/// The memory from which the device code of one call allocates; see
/// arena_pool.h.
class Pool {
public:
  using Messages = std::span<const char *const>;

  /// It lies at the start of `Range`.
  Pool(const Device &Where, const offloadcc_range &Range, Messages Sites);

  uint64_t endOffset() const { return Range.offset + Size; }
  /// For a device that has no room. Returns whether it has become smaller.
  bool shrink();

  /// Readies it for a launch, and returns the count to give that.
  uint64_t prepare(const Channel &Link, uint64_t Count, bool IsThreadCount);
  /// Throws `PoolHasGrown` if it has run out, and a larger one is possible.
  void growIfRanOut(const Channel &Link) const;
  /// Throws if the device's failure was the pool's.
  void explainFailure(const Channel &Link) const;
  /// Throws if a block is still held, and one of these pieces points to it.
  void requireNoSurvivor(const Channel &Link,
                         const std::vector<Placed> &Written) const;

private:
  uint64_t unitOffset(uint64_t Unit) const {
    return Range.offset + (Unit * OFFLOADCC_POOL_UNIT);
  }
  uint64_t firstBlock() const;
  Span sharesBetween(uint64_t First, uint64_t End) const;
  offloadcc_pool readHead(const Channel &Link) const;
  std::string site(uint32_t Message) const;
  std::vector<uint64_t> findPointers(const Channel &Link,
                                     const std::vector<Placed> &Pieces) const;

  offloadcc_range Range;
  Messages Sites;
  uint64_t Size, Largest;
  /// For a launch that strides.
  uint64_t MostThreads;
  bool IsChosen = false;
  /// What is written to the device must last until the next wait.
  offloadcc_pool Head = {};
  std::vector<offloadcc_pool_share> Zeros;
  uint64_t ClearedShares = 0;
};

} // namespace offloadcc::runtime

#endif
