// RUN: %check-targets %s

// In `m = m > x ? m : x`, a NaN takes the place of the maximum, and any value takes that of a NaN.
#include "Inputs/results.h"

static double x[300];

static void extremes(int n, double start) {
  double high = start, low = start;
  VECTORIZE_OVER(i, n);
    high = high > x[i] ? high : x[i];
    if (!(x[i] >= low))
      low = x[i];
  END_VECTORIZE;
  printf("%g %g\n", high, low);
}

int main(void) {
  for (int i = 0; i < COUNT_OF(x); i++)
    x[i] = i * 37 % 101;
  extremes(COUNT_OF(x), 50);
  extremes(COUNT_OF(x), NAN);
  extremes(0, NAN);
  x[200] = NAN;
  extremes(201, 50);
  x[0] = NAN;
  extremes(1, 50);
}
