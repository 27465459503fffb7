// Each rounding mode gives the sequential program's bits, in constants and in the math library too.
// RUN: %check-targets --targets cpu_serial,cpu_openmp %s -- -frounding-math
#include <fenv.h>
#include <liboffload>
#include <stdio.h>

enum { N = 200000, Results = 6 };
static double x[N], y[Results][N];

GPUKERN void compute(void) {
  VECTORIZE_OVER(i, N);
    y[0][i] = x[i] / 3;
    y[1][i] = x[i] * (1.0 / 3);
    y[2][i] = (float)0.1;
    y[3][i] = rint(x[i] + 0.25);
    y[4][i] = (float)(16777216 + i);
    y[5][i] = sin(x[i]);
  END_VECTORIZE;
}

int main(void) {
  const int modes[] = {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
  for (int i = 0; i < N; i++)
    x[i] = i % 7 - 3;
  compute();
  for (int m = 0; m < 3; m++) {
    fesetround(modes[m]);
    compute();
    fesetround(FE_TONEAREST);
    for (int i = 1; i < N; i += N / 8 + 1)
      for (int k = 0; k < Results; k++)
        printf("%a%c", y[k][i], k + 1 < Results ? ' ' : '\n');
  }
}
