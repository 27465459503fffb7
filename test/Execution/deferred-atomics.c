// RUN: %check-targets --targets cpu_openmp --gcc %s
// RUN: offloadcc -O2 --emit-source=cpu_openmp %s | grep -c '^ .*offloadcc_add_later(' | FileCheck %s
// CHECK: {{^[1-9][0-9]}}

// A thread sums additions of each type by address, also when addresses outnumber its table.
#include <stdio.h>
#include <xobjects/headers/atomicadd.h>

enum { N = 100003, BINS = 5000 };
static struct {
  signed char bytes[BINS];
  unsigned short shorts[BINS];
  int ints[BINS];
  long longs[BINS];
  float floats[BINS];
  double doubles[BINS], zero;
} h = {.zero = -0.0};
static int seen[N], own[N];

GPUKERN void count(int n, unsigned bins) {
  VECTORIZE_OVER(i, n);
    unsigned bin = (unsigned)(i * i) % bins;
    atomicAdd(&h.shorts[bin], 999);
    atomicAdd(&h.ints[bin], (int)i % 7 - 5);
    if (i % 3 == 0)
      atomicAdd(&h.longs[bin], -(i << 33));
    atomicAdd(&h.floats[bin], 0.5f);
    atomicAdd(&h.doubles[bin], -0.25 * i);
    atomicAdd(&h.zero, -0.0);
    atomicAdd(&h.bytes[bin], -3);
  END_VECTORIZE;
}

GPUKERN void inner(int n) {
  VECTORIZE_OVER(i, n);
#pragma omp simd
    for (int k = 0; k < 40; k++)
      atomicAdd(&h.longs[k], i);
  END_VECTORIZE;
}

// An iteration sees its own addition.
GPUKERN void look(int n, int *to, const int *same, int *result) {
  VECTORIZE_OVER(i, n);
    atomicAdd(&to[i], 2);
    result[i] = same[i];
  END_VECTORIZE;
}

int main(void) {
  count(N, 1), count(N, 61), count(N, BINS), count(5, 3), inner(1000);
  for (int k = 0; k < BINS; k++)
    printf("%d %d %d %ld %g %.17g\n", h.bytes[k], h.shorts[k], h.ints[k], h.longs[k], h.floats[k],
           h.doubles[k]);
  look(N, own, own, seen);
  printf("%g %d %d\n", h.zero, seen[0], seen[N - 1]);
}
