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

int main(void) {
  // A pointer to the end of one allocation would bring that one along, so they lie apart.
  static double rows[6][8] = {[1] = {1, 2, 3, 4}, [3] = {10, 20, 30, 40}};
  double *x = rows[1], *y = rows[3], *sum = rows[5];
  for (int row = 1; row < 6; row += 2)
    offloadcc_register_memory(rows[row], sizeof rows[row]);
  add(4, x, y, sum);
  printf("%g %g %g %g\n", sum[0], sum[1], sum[2], sum[3]);
}
