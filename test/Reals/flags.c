// A program that reads the exception flags finds those of its iterations, from any thread.
// RUN: %check-targets --targets cpu_serial,cpu_openmp %s -- -Rpass=offload 2>&1 | FileCheck %s
// CHECK: map is not vectorised: the program looks at floating-point exceptions
#include <fenv.h>
#include <liboffload>
#include <stdio.h>

enum { N = 300000 };
static float x[N], y[N];

GPUKERN void invert(int guard) {
  VECTORIZE_OVER(i, N);
    y[i] = guard && x[i] == 0 ? 0 : 1 / x[i];
  END_VECTORIZE;
}

int main(void) {
  for (int i = 0; i < N; i++)
    x[i] = i != N - 100;
  for (int guard = 1; guard >= 0; guard--) {
    feclearexcept(FE_ALL_EXCEPT);
    invert(guard);
    printf("%d\n", fetestexcept(FE_DIVBYZERO | FE_INVALID) == FE_DIVBYZERO);
  }
}
