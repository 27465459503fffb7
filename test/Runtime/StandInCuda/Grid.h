#ifndef OFFLOADCC_TEST_STANDINCUDA_GRID_H
#define OFFLOADCC_TEST_STANDINCUDA_GRID_H

#include <cstdint>

namespace offloadcc::runtime::cuda {

struct Triple {
  unsigned X, Y, Z;
};

/// What the running thread sees. Shim.cuh has the same layout.
struct ThreadView {
  Triple Thread, Block, BlockSize, GridSize;
  void (*Barrier)();
  /// Waits for the lanes of a mask, and returns what one of them has given.
  uint64_t (*Shuffle)(unsigned Mask, uint64_t Value, unsigned FromLane);
};

/// Runs a kernel on a one-dimensional grid, a block at a time. Blocks and
/// threads go last to first, so that code which counts on their order goes
/// wrong. It aborts if threads would wait for ever, and is not thread-safe.
void runGrid(void (*Kernel)(void **), void **Arguments, ThreadView &View,
             unsigned Blocks, unsigned BlockSize);

} // namespace offloadcc::runtime::cuda

#endif
