// RUN: %check-targets %s -- -Werror

// Every operator on every width, in the ways that C spells it. All sums are exact.
#include "Inputs/results.h"
#include <complex.h>
#include <stdbool.h>

enum { N = 211 };
static int values[N];
static double reals[N];

#define INTEGERS(X) X(int8_t) X(uint16_t) X(int32_t) X(uint64_t)
#define DECLARE(T)                                                             \
  T sum_##T = 5, and_##T = -1, or_##T = 64, xor_##T = 3, min_##T = 100, max_##T = 0;
#define COMBINE(T)                                                             \
  sum_##T += values[i];                                                        \
  and_##T &= ~(1 << (values[i] & 3));                                          \
  or_##T = (values[i] & 18) | or_##T;                                          \
  xor_##T ^= values[i];                                                        \
  if ((T)values[i] < min_##T)                                                  \
    min_##T = (T)values[i];                                                    \
  max_##T = max_##T > (T)values[i] ? max_##T : (T)values[i];
#define PRINT(T)                                                               \
  printf(#T " %ld %ld %ld %ld %ld %ld\n", (long)sum_##T, (long)and_##T, (long)or_##T,              \
         (long)xor_##T, (long)min_##T, (long)max_##T);

static void integers(int n) {
  INTEGERS(DECLARE)
  unsigned product = 3;
  uint16_t narrow = 3;
  int count = 0, down = 0, swing = 0, last = -1;
  VECTORIZE_OVER(i, n);
    INTEGERS(COMBINE)
    product *= values[i] | 1;
    narrow *= (values[i] & 63) | 1;
    // No running total overflows, but the sum of every other term does.
    swing += i % 2 ? -2000000000 : 2000000000;
    if (values[i] % 3 == 0)
      continue;
    count++;
    for (int k = 0; k < i % 4; k++)
      down -= k;
    if (i > last)
      last = i;
  END_VECTORIZE;
  INTEGERS(PRINT)
  printf("%u %u %d %d %d %d\n", product, narrow, count, down, swing, last);
}

static void truths(int n) {
  bool any = false, all = true, odd = false, none = true;
  int each = 7, some = 0, untouched = 7;
  VECTORIZE_OVER(i, n);
    any |= values[i] == values[200];
    all = all && values[i] != values[100];
    odd ^= values[i] > 0;
    none &= values[i] < 9999;
    each = each && values[i] > -9999;
    some = values[i] > 400 || some;
    if (values[i] > 9999)
      untouched = untouched || values[i];
  END_VECTORIZE;
  printf("%d %d %d %d %d %d %d\n", any, all, odd, none, each, some, untouched);
}

static void floats(int n) {
  double sum = 0.5, product = 1, low = 1e9, high = -1e9, peak = -1e9, fused = 0;
  double zero = -0.0, positive = -0.0, stays = NAN, replaced = NAN;
  float single = 1, least = 0;
  double complex z = 1, turned = 2;
  VECTORIZE_OVER(i, n);
    double gap = i % 5 ? reals[i] : NAN;
    sum = reals[i] + sum - 1;
    product *= i % 3 ? 2 : -0.25;
    fused = fma(reals[i], 2, fused);
    low = fmin(low, gap);
    if (gap > high && i != 7)
      high = gap;
    if (!(peak >= fabs(reals[i])))
      peak = fabs(reals[i]);
    zero += -0.0;
    positive += 0.0;
    stays = gap > stays ? gap : stays;
    replaced = fmax(gap, replaced);
    single += reals[i];
    least = fminf(least, reals[i]);
    z += reals[i] + 2 * I;
    turned *= i % 50 ? I : 1 + I;
  END_VECTORIZE;
  printf("%g %g %g %g %g %g\n", sum, product, fused, low, high, peak);
  printf("%g %g %g %g %g %g\n", zero, positive, stays, replaced, single, least);
  printf("%g %g %g %g\n", creal(z), cimag(z), creal(turned) + 0, cimag(turned) + 0);
}

int main(void) {
  for (int i = 0; i < N; i++) {
    values[i] = i * 7919 % 1009 - 500;
    reals[i] = values[i] / 4.0;
  }
  const int counts[] = {N, 64, 1, 0, -3};
  for (int k = 0; k < COUNT_OF(counts); k++) {
    integers(counts[k]);
    truths(counts[k]);
    floats(counts[k]);
  }
}
