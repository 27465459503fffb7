#include <liboffload>
#include <stdio.h>

GPUKERN void add(int64_t n, const double *x, const double *y, double *sum) {
  VECTORIZE_OVER(i, n);
  OFFLOADCC_SCHEDULE(vendor.width, 16);
#ifdef WITH_SWITCH
  switch (i) {
  case 1:
    continue;
  }
#endif
  sum[i] = x[i] + y[i];
  END_VECTORIZE;
}

double x[8] = {1, 2, 3, 4}, y[8] = {10, 20, 30, 40}, sum[8];

int main(void) {
  offloadcc_register_memory(x, sizeof x);
  offloadcc_register_memory(y, sizeof y);
  offloadcc_register_memory(sum, sizeof sum);
  add(4, x, y, sum);
  printf("%g %g %g %g\n", sum[0], sum[1], sum[2], sum[3]);
}
