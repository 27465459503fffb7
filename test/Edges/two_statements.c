// RUN: %check-targets %s
// Clang fuses only within one expression, so this difference is zero.
#include <liboffload>
#include <math.h>
#include <stdio.h>
GPUKERN void leg(int n, const double *c, const double *a, double *b) {
  VECTORIZE_OVER(i, n); double cc = c[i] * c[i], aa = a[i] * a[i]; b[i] = sqrt(cc - aa); END_VECTORIZE;
}
int main(void) {
  double c[64], b[64]; int nans = 0;
  for (int i = 0; i < 64; i++) c[i] = 0.1 * (i + 1);
  leg(64, c, c, b);
  for (int i = 0; i < 64; i++) nans += b[i] != b[i];
  printf("%d NaNs\n", nans);
}
