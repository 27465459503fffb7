// The runtime shares the primary context with the program's own CUDA code, and
// leaves that code its current context and its memory.
// RUN: offloadcc -w --offload-targets=cuda %s -o %t
// RUN: %check-cuda --prints "ours 4, theirs 42" %t
#include "Inputs/driver.h"
#include <liboffload>

GPUKERN void bump(int *x) { ++*x; }

static void *current(void) {
  void *context;
  CALL(cuCtxGetCurrent, &context);
  return context;
}

int main(void) {
  int ours = 0, theirs = 42, active;
  unsigned flags;
  bump(&ours);
  CALL(cuDevicePrimaryCtxGetState, 0, &flags, &active);
  REQUIRE(active && !current());

  void *primary, *stream, *other;
  uint64_t memory;
  CALL(cuDevicePrimaryCtxRetain, &primary, 0);
  CALL(cuCtxPushCurrent_v2, primary);
  CALL(cuStreamCreate, &stream, 0);
  CALL(cuMemAlloc_v2, &memory, sizeof theirs);
  CALL(cuMemcpyHtoDAsync_v2, memory, &theirs, sizeof theirs, stream);
  bump(&ours);
  REQUIRE(current() == primary);

  CALL(cuCtxCreate_v2, &other, 0, 0);
  bump(&ours);
  REQUIRE(current() == other);
  CALL(cuCtxPopCurrent_v2, &other);

  theirs = 0;
  CALL(cuMemcpyDtoHAsync_v2, &theirs, memory, sizeof theirs, stream);
  CALL(cuStreamSynchronize, stream);
  bump(&ours);
  printf("ours %d, theirs %d\n", ours, theirs);
}
