// Each failure gives one message and status 1.
// RUN: offloadcc -w --offload-targets=cuda %s -o %t
// RUN: %check-cuda --prints survived %t nothing
// RUN: %check-cuda --fails-with "failures.c:.*i != bad" %t assert
// RUN: %check-cuda --fails-with "out of device memory: .* bytes on '.+'.* free" --alone %t memory
// RUN: %check-cuda --fails-with "cannot load the CUDA driver" \
// RUN:   --env OFFLOADCC_CUDA_DRIVER=libabsent.so %t no-driver
// RUN: %check-cuda --fails-with "cannot load NVRTC" --env OFFLOADCC_NVRTC=libabsent.so %t no-nvrtc
// RUN: %check-cuda --fails-with "no CUDA device 99" --env OFFLOADCC_TARGET=cuda:99 %t ordinal

// A real driver obeys the first variable, and the stand-in the second.
// RUN: %check-cuda --fails-with "finds no device" \
// RUN:   --env CUDA_VISIBLE_DEVICES= --env STAND_IN_CUDA_FAULT=no-device %t no-device
// RUN: %check-cuda --fails-with "in 'stray': CUDA: a kernel failed: an illegal memory access" \
// RUN:   --env STAND_IN_CUDA_FAULT=kernel-fault --alone %t fault
#include "Inputs/driver.h"
#include <assert.h>
#include <liboffload>
#include <string.h>

GPUKERN void fill(int64_t n, int64_t bad, char *x) {
  VECTORIZE_OVER(i, n);
  assert(i != bad);
  x[i] = 1;
  END_VECTORIZE;
}

GPUKERN void stray(char *x) { x[(int64_t)x[0] << 40] = 1; }

static void take_all_memory(void) {
  void *primary;
  uint64_t block;
  CALL(cuDevicePrimaryCtxRetain, &primary, 0);
  CALL(cuCtxPushCurrent_v2, primary);
  for (size_t size = 1ul << 34; size >= 1 << 24; size /= 2)
    while (TRY(cuMemAlloc_v2, &block, size) == 0) {
    }
}

int main(int count, char **arguments) {
  char *x = calloc(5000, 1);
  if (!strcmp(arguments[1], "fault")) {
    x[0] = 1;
    stray(x);
  }
  fill(5000, strcmp(arguments[1], "assert") ? -1 : 4321, x);
  if (!strcmp(arguments[1], "memory")) {
    take_all_memory();
    fill(1 << 26, -1, calloc(1 << 26, 1));
  }
  puts("survived");
}
