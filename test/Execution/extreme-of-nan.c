// RUN: %check-targets --gcc %s -- -Werror -DN=600
// RUN: %check-targets %or-cpu-only --large %s -- -Werror -DN=300000

// In `m = m > x ? m : x`, a NaN takes the place of the maximum, and any value takes that of a NaN.
#include "Inputs/results.h"

#define MAX(a, b) ((a) > (b) ? (a) : (b))

enum { Row = 20 };
static double x[N], y[N];

static void extremes(int n, double start) {
  double high = start, low = start, some = start, side[2] = {start, start};
  float rows = start;
  double nested = start;
  for (int i = 0; i < N; i++)
    y[i] = x[i];
  // It updates in place, so it cannot run twice.
  VECTORIZE_OVER(i, n);
    y[i] *= 2;
    high = MAX(high, y[i]);
    nested = MAX(MAX(nested, y[i]), N - i);
    if (!(-y[i] >= low))
      low = -y[i];
    some = i % 5 == 0 ? MAX(some, y[i]) : some;
    side[i % 3 == 0] = MAX(side[i % 3 == 0], y[i]);
  END_VECTORIZE;
  VECTORIZE_OVER(i, n / Row);
    for (int j = 0; j < Row - i % 2; j++) {
      y[i * Row + j] += 1;
      rows = MAX(rows, (float)y[i * Row + j]);
    }
  END_VECTORIZE;
  printf("%g %g %g %g %g %g %g\n", nested, high, low, some, side[0], side[1], rows);
}

static void others(int n, double start) {
  double nest = start, loop = start, dropped = start, mixed = start, skips = start;
  VECTORIZE_OVER(i, n / Row);
    VECTORIZE_OVER(j, Row - 1);
      nest = MAX(nest, x[i * Row + j]);
    END_VECTORIZE;
  END_VECTORIZE;
  VECTORIZE_OVER(once, 1);
#pragma omp simd
    for (int i = 1; i <= n - 1; i++)
      loop = MAX(loop, x[i]);
  END_VECTORIZE;
  // After a NaN, this one runs again in order.
  VECTORIZE_OVER(i, n / 2);
    double maybe = MAX(MAX(dropped, x[2 * i]), x[2 * i + 1]);
    if (i % 5)
      dropped = maybe;
    mixed = MAX(mixed, x[2 * i]);
    if (x[2 * i + 1] > mixed)
      mixed = x[2 * i + 1];
    skips = fmax(skips, x[2 * i]);
    skips = x[2 * i + 1] > skips ? x[2 * i + 1] : skips;
  END_VECTORIZE;
  printf("%g %g %g %g %g\n", nest, loop, dropped, mixed, skips);
}

static void all(int n, double start) {
  extremes(n, start);
  others(n, start);
}

int main(void) {
  // Values fall on the whole, so the result shows where it last began anew.
  for (int i = 0; i < N; i++)
    x[i] = 3 * (N - i) + i * 37 % 11;
  all(N, 50);
  all(N, NAN);
  all(0, NAN);
  const int places[] = {0, 10, 305, 511, 512, N / 2 + 233, N - 10, N - 1};
  for (int k = 0; k < COUNT_OF(places); k++) {
    x[places[k]] = NAN;
    all(N, 9999);
  }
  x[11] = -INFINITY;
  all(12, 50);
  all(11, 50);
}
