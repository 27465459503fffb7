#ifndef OFFLOADCC_TEST_STANDINCUDA_GRID_H
#define OFFLOADCC_TEST_STANDINCUDA_GRID_H

namespace offloadcc::runtime::cuda {

struct Triple {
  unsigned X, Y, Z;
};

/// What the running thread sees. Shim.cuh has the same layout.
struct ThreadView {
  Triple Thread, Block, BlockSize, GridSize;
  void (*Barrier)();
};

/// Runs a kernel on a one-dimensional grid, a block at a time, with a fibre for
/// each thread if they may meet at a barrier. Blocks and threads go last to
/// first, so that code which counts on their order goes wrong. It is not
/// thread-safe.
void runGrid(void (*Kernel)(void **), void **Arguments, ThreadView &View,
             unsigned Blocks, unsigned BlockSize, bool HasBarriers);

} // namespace offloadcc::runtime::cuda

#endif
