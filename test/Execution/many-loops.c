// RUN: %check-targets %or-cpu-only %s
// RUN: offloadcc --emit-source=cpu_openmp -O2 %s | FileCheck %s
// CHECK: noinline)) void work_part(

// A function with so many loops that the CPU's code is cut into parts.
#include "Inputs/results.h"

enum { N = 19 };
static long out[N][4];

// Values pass from part to part in a scalar, an array, a struct and through a pointer.
#define STEP(k)                                                                \
  for (int j = 0; j < n + (k) % 3; ++j)                                        \
    sum = (sum * 3 + j + (k)) % 1009, row[(j + (k)) % 4] += sum, pair.low ^= sum, *via += j;
#define FOUR(k) STEP(k) STEP(k + 1) STEP(k + 2) STEP(k + 3)
#define TWENTY(k) FOUR(k) FOUR(k + 4) FOUR(k + 8) FOUR(k + 12) FOUR(k + 16)

static void work(int n, long *result) {
  struct { int low, high; } pair = {1, 2};
  int sum = n, row[4] = {0}, aside = 0, *via = &aside;
  _Bool is_set;
  TWENTY(0)
  int late = sum + aside, *to_late = &late;
  TWENTY(20)
  if (n == 3)
    return;
  if (n > 1) {
    is_set = sum & 1;
    TWENTY(40)
    via = to_late;
  }
  for (int pass = 0; pass < n; ++pass) {
    TWENTY(60)
    if (n > 1 && is_set)
      break;
    TWENTY(80)
  }
  switch (n) {
  case 2:
    TWENTY(100)
  default:
    TWENTY(120)
  }
  result[0] = sum, result[1] = row[n % 4], result[2] = pair.low + pair.high;
  result[3] = aside + 1000L * late;
}

GPUKERN void run(int n) {
  VECTORIZE_OVER(i, n);
    OFFLOADCC_INDEPENDENT;
    work(i % 5, out[i]);
  END_VECTORIZE;
}

int main(void) {
  run(N);
  PRINT_TABLE(out);
}
