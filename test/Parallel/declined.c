// A call that cannot be offloaded is run by the host's own code, and shows no launch.
// RUN: offloadcc -O2 -fopenmp --offload-parallel %s -lm -o %t
// RUN: env OFFLOADCC_TRACE=%t.json OMP_NUM_THREADS=2 %t rounding | FileCheck %s
// RUN: grep '"cat": "launch"' %t.json | count 2
// RUN: env OFFLOADCC_TARGET=opencl OFFLOADCC_TRACE=%t.json OMP_NUM_THREADS=2 %t | FileCheck %s
// RUN: grep '"cat": "launch"' %t.json | count 2
#include <fenv.h>
#include <omp.h>
#include <stdio.h>

enum { N = 20000 };

static void shift(int n, const double *from, double *to, int wanted) {
#pragma omp parallel for if (wanted) num_threads(omp_get_max_threads() > 1 && from + 1 != to ? 2 : 1)
  for (int i = 0; i < n; i++)
    to[i] = from[i] + 1;
}

static void bump(int n, double *x) {
#pragma omp simd
  for (int i = 0; i < n; i++)
    x[i] += 1;
}

int main(int count, char **words) {
  static double a[N + 1], b[N + 1], c[2][N];
  // These two are offloaded.
  shift(N, a, b, 1);
  bump(N, b);
  // The test for overlap fails, so one thread of the host runs it.
  shift(N, a, a + 1, 1);
  shift(N, b, b, 0);
  bump(8, b);
#pragma omp parallel
  shift(N, b, c[omp_get_thread_num()], 1);
  // CHECK: 20000 4 3 5
  printf("%g %g %g %g\n", a[N], b[0], b[8], c[1][0]);
  if (count > 1) {
    fesetround(FE_UPWARD);
    shift(N, a, b, 1);
  }
}
