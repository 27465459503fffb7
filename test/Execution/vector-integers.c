// RUN: %check-targets %s --targets cpu_openmp --gcc
// RUN: %check-targets %s --targets cpu_openmp -- -march=x86-64 -ffast-math

// Lanes divide and convert through `double` where that is exact. The values lie around each bound.
#include "xobjects/headers/common.h"
#include <fenv.h>
#include <stdio.h>

enum { N = 128 };
static uint64_t out[N];

#define KERNEL(name, T)                                                                            \
  GPUKERN void name(const int64_t *a, const int64_t *b, int64_t shared) {                          \
    VECTORIZE_OVER(i, N);                                                                          \
      const T x = a[i], y = b[i], d = shared;                                                      \
      uint64_t sum = x / d + 3u * (x % d);                                                         \
      if (y != 0 && y != (T)-1)                                                                    \
        sum += 5u * (x / y) + 7u * (x % y);                                                        \
      out[i] = out[i] * 11 + sum + (uint64_t)(T)((double)x / 4) + (uint64_t)(T)((float)y / 2);     \
    END_VECTORIZE;                                                                                 \
  }
KERNEL(narrow, int32_t)
KERNEL(narrow_unsigned, uint32_t)
KERNEL(wide, int64_t)
KERNEL(wide_unsigned, uint64_t)

GPUKERN void whole_numbers_only(const int64_t *a, int64_t d) {
  VECTORIZE_OVER(i, N);
    out[i] = out[i] * 3 + a[i] / d + 1000 % (a[i] + 1) + (uint32_t)a[i] / (uint32_t)d;
  END_VECTORIZE;
}

int main(void) {
  static const int64_t divisors[] = {1, 3, -7, 49, 65537, 2147483647, 4294967293, (1L << 48) - 3};
  static const int bounds[] = {0, 7, 24, 30, 31, 32, 33, 47, 48, 52, 53, 62};
  int64_t a[N], b[N];
  for (int k = 0; k < 8; k++) {
    for (int j = 0; j < 2 * 12; j++) {
      const int64_t d = divisors[k], near = (j % 2 ? -1L : 1L) * (1L << bounds[j / 2]);
      for (int i = 0; i < N; i++) {
        a[i] = i < N / 2 ? near + i - N / 4 : near / d * d + i % 3 - 1;
        b[i] = i % 4 == 0 ? d : i % 4 == 1 ? i / 4 : a[i] / (1 + i % 5);
      }
      narrow(a, b, d), narrow_unsigned(a, b, d), wide(a, b, d), wide_unsigned(a, b, d);
    }
    for (int i = 0; i < N; i++)
      a[i] = i * i * (i % 2 ? 49 : 1000003L);
    fesetround(k % 2 ? FE_DOWNWARD : FE_UPWARD);
    whole_numbers_only(a, divisors[k]);
    fesetround(FE_TONEAREST);
    uint64_t hash = 0;
    for (int i = 0; i < N; i++)
      hash = hash * 1000003 + out[i];
    printf("%lx\n", hash);
  }
}
