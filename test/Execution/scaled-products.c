// RUN: %check-targets %or-cpu-only --gcc %s -- -Werror -DN=300
// RUN: %check-targets --large %s -- -Werror -DN=140000

// Products that stay in range in order, while the product of every second factor does not. All
// are exact.
#include "Inputs/results.h"
#include <complex.h>

static double x[N];
static float small[N];

static void products(int n, double start) {
  double product = start, quotient = start, mixed = start, inner = start * 0x1p-1000;
  float single = 3;
  double complex z = 3;
  VECTORIZE_OVER(i, n);
    product *= x[i];
    quotient /= x[i];
    mixed = x[i] * mixed / (i % 2 ? -0x1p-200 : 0x1p200);
    single *= small[i];
    // One iteration's own factors are too large as well.
    for (int k = 0; k < 2 + i / N; k++)
      inner *= i % 2 ? 0x1p-900 : 0x1p900;
  END_VECTORIZE;
  VECTORIZE_OVER(i, n);
    z *= i % 2 ? 0x1p-700 * I : 0x1p700;
  END_VECTORIZE;
  printf("%g %g %g %g %g %g %g\n", product, quotient, fabs(mixed), inner, single, creal(z) + 0,
         cimag(z) + 0);
}

static void special(double start, double first, double second) {
  double product = start;
  VECTORIZE_OVER(i, 40);
    product *= i == 3 ? first : i == 35 ? second : 1;
  END_VECTORIZE;
  printf("%g\n", isnan(product) ? NAN : product);
}

int main(void) {
  for (int i = 0; i < N; i++) {
    x[i] = i % 2 ? 0x1p-600 : -0x1p600;
    small[i] = i % 2 ? 0x1p-100f : 0x1p100f;
  }
  products(N, 5);
  products(N - 1, 5);
  products(0, 5);
  special(3, -0.0, 0x1p1000);
  special(3, INFINITY, 0x1p-1000);
  special(3, 0, INFINITY);
  special(3, NAN, 2);
  special(3, 0x1p1000, 0x1p1000);
  special(3, 0x1p-1000, -0x1p-1000);
  special(0x1p-1074, 0x1.8p1023, 0x1p1023);
  special(0x1p1023, 0x3p-1074, 0x1p-1020);
}
