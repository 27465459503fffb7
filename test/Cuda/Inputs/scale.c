#include <xobjects/headers/common.h>

GPUKERN void scale(int64_t n, double factor, double *x) {
  VECTORIZE_OVER(i, n);
  x[i] *= factor;
  END_VECTORIZE;
}
