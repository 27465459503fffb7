#include <xobjects/headers/common.h>

static double factor = 3;

GPUKERN void scale(int64_t n, double *x) {
  VECTORIZE_OVER(i, n);
    x[i] *= factor;
  END_VECTORIZE;
}
