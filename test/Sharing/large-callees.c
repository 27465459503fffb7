// A callee that is too large to follow leaves a map parallel, unless it could see what the map stores.
// RUN: %check-targets %s --targets cpu_openmp -- -O0 -Werror
#include <assert.h>
#include <liboffload>
#include <stdio.h>

double scale = 0.5;
static void step0(double *x) {
  assert(*x >= 0);
  *x = *x * scale + 1;
}
#define LEVEL(outer, inner) static void outer(double *x) { inner(x), inner(x), inner(x), inner(x), inner(x); }
LEVEL(step1, step0) LEVEL(step2, step1) LEVEL(step3, step2) LEVEL(step4, step3)
LEVEL(step5, step4) LEVEL(step6, step5) LEVEL(step7, step6)

GPUKERN void own(int n, double *restrict out) {
  VECTORIZE_OVER(i, n);
    double x = i;
    step7(&x);
    out[i] = x;
  END_VECTORIZE;
}

GPUKERN void shared(int n, double *restrict out) {
  VECTORIZE_OVER(i, n);
    double x = scale = 0.125 * i;
    step5(&x);
    out[i] = x;
  END_VECTORIZE;
}

int main(void) {
  double out[8];
  own(4, out);
  shared(4, out + 4);
  for (int i = 0; i < 8; i++)
    printf("%g\n", out[i]);
}
