// RUN: not %check-targets %s --targets cpu_openmp,opencl --some-in-order | FileCheck %s --check-prefix=NONE
// RUN: not %check-targets %s --targets cpu_openmp -- --offload-math=exact | FileCheck %s
// RUN: %check-targets %s --targets cpu_openmp --some-in-order -- --offload-math=exact

// The trace must show the launches in order that a test expects, and no others.
// NONE: FAILED cpu_openmp, 3 threads: 0 of 2 launches run in order, and --some-in-order expects both kinds
// NONE: FAILED opencl, PoCL: 0 of {{[0-9]+}} launches run in order
// CHECK: FAILED cpu_openmp, 3 threads: 1 of 2 launches run in order, at {{.*}}in-order.c:
#include <liboffload>
#include <stdio.h>

int main(void) {
  double x[8], sum = 0;
  VECTORIZE_OVER(i, 8);
    x[i] = i;
  END_VECTORIZE;
  VECTORIZE_OVER(i, 8);
    sum += x[i];
  END_VECTORIZE;
  printf("%g\n", sum);
}
