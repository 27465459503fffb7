// Atomic additions to one address are summed first, and a device still needs only one launch for them.
// RUN: %check-targets %s
// RUN: offloadcc -O2 --emit-source=opencl %s | FileCheck %s
// CHECK-DAG: __kernel void tally(
// CHECK-DAG: __kernel void grid(
#include <stdio.h>
#include <xobjects/headers/atomicadd.h>

typedef struct {
  int hits[2];
  signed char small;
  double weight, zero;
} Stats;

GPUKERN void tally(int n, const int *x, Stats *stats, int which, long *never) {
  VECTORIZE_OVER(i, n);
    if (x[i] % 3 == 0)
      atomicAdd(&stats->hits[which], 0x40000001);
    for (int k = 0; k < x[i] % 4; k++)
      atomicAdd(&stats->weight, 0.25 * k);
    atomicAdd(&stats->zero, -0.0);
    if (x[i] < 0)
      atomicAdd(never, 1);
    atomicAdd(&stats->small, 3);
  END_VECTORIZE;
}

GPUKERN void grid(int rows, int columns, long *sum) {
  VECTORIZE_OVER(row, rows);
    VECTORIZE_OVER(column, columns);
      atomicAdd(sum, row * column);
    END_VECTORIZE;
  END_VECTORIZE;
}

GPUKERN void beside(int n, const int *x, int *most, float *half) {
  int largest = 0;
  VECTORIZE_OVER(i, n);
    largest = x[i] > largest ? x[i] : largest;
    atomicAdd(half, 0.5f);
  END_VECTORIZE;
  *most = largest;
}

GPUKERN void own(int n, const int *x, int *out) {
  int odd = 5;
  VECTORIZE_OVER(i, n);
    atomicAdd(&odd, x[i] % 2);
  END_VECTORIZE;
  *out += odd;
}

int main(void) {
  int x[333], most;
  for (int i = 0; i < 333; i++)
    x[i] = i * 37 % 101;
  for (int n = 0; n <= 333; n += 111) {
    Stats stats = {{1, 2}, 3, 4, -0.0};
    long sum = 7;
    float half = 1;
    tally(n, x, &stats, n % 2, 0);
    grid(n / 20, 19, &sum);
    beside(n, x, &most, &half);
    own(n, x, &most);
    printf("%d %d %d %g %g %ld %d %g\n", stats.hits[0], stats.hits[1], stats.small, stats.weight, stats.zero, sum, most,
           half);
  }
}
