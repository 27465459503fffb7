#include <liboffload>
#include <stdio.h>

#ifndef FACTOR
#define FACTOR 2
#endif

GPUKERN void twice(int64_t n, float *x) {
  VECTORIZE_OVER(i, n);
    x[i] *= FACTOR;
  END_VECTORIZE;
}

int main(void) {
  float x[] = {1, 2, 3};
  twice(3, x);
  printf("%g %g %g\n", x[0], x[1], x[2]);
}
