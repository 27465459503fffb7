#include <xobjects/headers/common.h>

GPUKERN void scale(int n, float factor, GPUGLMEM const double *x, GPUGLMEM double *y) {
  VECTORIZE_OVER(i, n);
  y[i] = factor * sqrt(x[i]);
  END_VECTORIZE;
}
