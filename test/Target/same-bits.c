// RUN: %check-targets %s --targets cpu_openmp --gcc
// RUN: offloadcc -Rpass=offload --emit-source=cpu_openmp %s -o %t.c 2>&1 | FileCheck %s

// An iteration gives the same bits in any lane, in the tail, alone, and in either form of a map
// that races. So does a sum.
#include "xobjects/headers/common.h"
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { N = 20011 };
static double x[N], all[N], one[N];
static float narrow[N], narrowOne[N];
static int steps[N];

GPUKERN void functions(int n, const double *from, double *to, float *toNarrow) {
  VECTORIZE_OVER(i, n);
    to[i] = exp(from[i]) + sin(exp(from[i])) * pow(from[i], 1.3) + pow(from[i], 2) + tanh(from[i]);
    toNarrow[i] = logf((float)from[i]) * atan2f((float)from[i], 0.7f);
  END_VECTORIZE;
}

GPUKERN void walks(int n, const double *from, const int *count, double *total) {
  double sum = 0;
  // CHECK: same-bits.c:[[@LINE+1]]:3: remark: map is vectorised {{.*}}; the program times both
  VECTORIZE_OVER(i, n);
    double own = 0;
    for (int k = 0; k < count[i]; k++)
      own += cos(from[(i * 31 + k * 977) % N]);
    sum += own;
  END_VECTORIZE;
  *total = sum;
}

int main(void) {
  for (int i = 0; i < N; i++)
    x[i] = 0.1 + i * 1.37e-4, steps[i] = i * 7 % 23;
  functions(N, x, all, narrow);
  for (int i = 0, n = 1; i < N; i += n, n = n % 13 + 1)
    functions(n < N - i ? n : N - i, x + i, one + i, narrowOne + i);
  printf("%d %d\n", !memcmp(all, one, sizeof all), !memcmp(narrow, narrowOne, sizeof narrow));

  double first, later;
  int same = 0;
  walks(N, x, steps, &first);
  for (int call = 0; call < 30; call++)
    walks(N, x, steps, &later), same += later == first;
  printf("%d\n", same);
}
