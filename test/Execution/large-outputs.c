// RUN: %check-targets %s --targets cpu_openmp
// RUN: offloadcc -march=x86-64-v3 --emit-source=cpu_openmp %s | FileCheck %s

// An output that no cache can hold is written past the caches, at any alignment.
#include "xobjects/headers/common.h"
#include <stdio.h>
#include <stdlib.h>

// CHECK: offloadcc_stream(fresh + i, streams,
// CHECK-NEXT: offloadcc_store(updated + i,
// CHECK: offloadcc_end_streams(streams);
GPUKERN void fill(int64_t n, int64_t *fresh, int64_t *updated) {
  VECTORIZE_OVER(i, n);
    fresh[i] = 3 * i + n;
    updated[i] += i;
  END_VECTORIZE;
}

int main(void) {
  enum { N = 4300000 };
  int64_t *fresh = calloc(N, sizeof *fresh), *updated = calloc(N, sizeof *updated);
  for (int start = 0; start < 3; start++) {
    fill(N - 7 * start - 3, fresh + start, updated);
    uint64_t hash = 0;
    for (int i = 0; i < N; i++)
      hash = hash * 31 + fresh[i] + updated[i];
    printf("%lx\n", hash);
  }
}
