// Over the whole range of each type, hypot is within two units in the last place.
// RUN: %check-targets --targets opencl %s
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <xobjects/headers/common.h>

enum { N = 600 };
static double x[N], y[N], wide[N];
static float a[N], b[N], narrow[N];

static int differs(long double found, long double wanted, long double unit, long double least) {
  return isnan(wanted) ? !isnan(found) : found != wanted && !(fabsl(found - wanted) <= 2 * (unit * wanted + least));
}

int main(void) {
  const double special[] = {0, INFINITY, -INFINITY, NAN};
  for (int i = 0; i < N; i++) {
    x[i] = ldexp(-1.37, i * 2097 / (N - 1) - 1074), y[i] = ldexp(x[i] * 0.61, -(i % 5) * (i % 11));
    a[i] = ldexpf(-1.37f, i * 276 / (N - 1) - 149), b[i] = ldexpf(a[i] * 0.61f, -(i % 5) * (i % 7));
  }
  for (int i = 0; i < 16; i++)
    a[20 * i + 9] = x[20 * i + 9] = special[i / 4], b[20 * i + 9] = y[20 * i + 9] = special[i % 4];
  VECTORIZE_OVER(i, N);
    wide[i] = hypot(x[i], y[i]);
    narrow[i] = hypotf(a[i], b[i]);
  END_VECTORIZE;
  int wrong = 0;
  for (int i = 0; i < N; i++)
    wrong += differs(wide[i], hypot(x[i], y[i]), DBL_EPSILON, DBL_TRUE_MIN) +
             differs(narrow[i], hypotf(a[i], b[i]), FLT_EPSILON, FLT_TRUE_MIN);
  printf("%d wrong\n", wrong);
}
