// RUN: %check-targets %s --targets cpu_serial,cpu_openmp --gcc

// long double and __int128 keep their full width on the CPU targets.
#include "Inputs/results.h"

enum { N = 17 };
static long out[N][6];

static uint64_t multiply_modulo(uint64_t a, uint64_t b, uint64_t modulus) {
  return (unsigned __int128)a * b % modulus;
}

GPUKERN void compute(long double tiny, __int128 offset, long double *reals, __int128 *integers) {
  VECTORIZE_OVER(i, N);
    // A double would lose the small term.
    const long double sum = 1.0L + i * tiny;
    reals[i] = sum / 3;
    integers[i] = ((__int128)(i - 8) * INT64_MAX + offset) * 5;

    long *r = out[i];
    *r++ = (sum - 1) / tiny;
    *r++ = (sum > 1) + 2 * ((double)sum > 1);
    *r++ = fabsl(-sum) * 0x1p62L;
    *r++ = (0.1L - 0.1) * 0x1p67L;
    *r++ = multiply_modulo(UINT64_MAX - i, 0x9e3779b97f4a7c15u, 0xffffffff00000001u);
    *r++ = integers[i] / ((__int128)1 << 70);
  END_VECTORIZE;
}

int main(void) {
  long double reals[N];
  __int128 integers[N];
  compute(0x1p-60L, (__int128)3 << 100, reals, integers);
  PRINT_TABLE(out);
  for (int i = 0; i < N; i++)
    printf("%La %lx %lx\n", reals[i], (long)(integers[i] >> 64), (long)integers[i]);
}
