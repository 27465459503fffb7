// y = a x + y, on the target that OFFLOADCC_TARGET names.
#include "xobjects/headers/common.h"
#include <stdio.h>
#include <stdlib.h>

GPUKERN void saxpy(int64_t n, float a, const float *x, float *y) {
  VECTORIZE_OVER(i, n);
    y[i] += a * x[i];
  END_VECTORIZE;
}

int main(void) {
  const int n = 1000000;
  float *x = malloc(n * sizeof *x);
  float *y = malloc(n * sizeof *y);
  for (int i = 0; i < n; i++) {
    x[i] = i;
    y[i] = 1;
  }

  saxpy(n, 2, x, y);

  int wrong = 0;
  for (int i = 0; i < n; i++)
    wrong += y[i] != 2 * i + 1;
  printf("y[%d] = %.0f; %d of %d results are wrong\n", n - 1, y[n - 1], wrong, n);
  free(x);
  free(y);
  return wrong != 0;
}
