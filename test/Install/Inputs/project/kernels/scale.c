#include <liboffload>

double times_factor(double x);

GPUKERN void scale(int64_t n, double *x) {
  VECTORIZE_OVER(i, n);
  x[i] = times_factor(x[i]);
  END_VECTORIZE;
}
