#include <liboffload>

GPUKERN void scale(int64_t n, double *x) {
  VECTORIZE_OVER(i, n);
    x[i] *= 2;
  END_VECTORIZE;
}
