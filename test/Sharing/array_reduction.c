// RUN: %check-targets %s --large
// Sums samples into an array whose length is known only at run time. Runs in parallel.
#include <liboffload>
#include <stdio.h>
GPUKERN void totals(int samples, int m, const double *x, double *sum) {
  VECTORIZE_OVER(s, samples);
    for (int k = 0; k < m; k++) sum[k] += x[s] * (k + 1);
  END_VECTORIZE;
}
double x[20000], sum[576];
int main(void) {
  for (int s = 0; s < 20000; s++) x[s] = s % 5;
  totals(20000, 576, x, sum);
  printf("%.0f %.0f\n", sum[0], sum[575]);
}
