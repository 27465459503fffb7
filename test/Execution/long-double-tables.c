// RUN: %check-targets %s --targets opencl,cuda

// A device cannot compute with a long double, but can read and round one.
#include "Inputs/results.h"

static const long double table[] = {0, -0.0L, 0.1L, -1e300L, 1e400L, 1e-400L, __builtin_infl(), 0x1.00000000000018p0L,
                                    0x1.800000000000002p-1074L, 0x1.000000000000002p-1075L, 0x1p-1075L, 0x2.8p-149L};
enum { N = COUNT_OF(table) };
static double out[N][3];

static long double pick(const long double *from, int i) { return i % 2 ? from[i] : 2.5L; }

GPUKERN void compute(const long double *given) {
  VECTORIZE_OVER(i, N);
    out[i][0] = table[i];
    out[i][1] = (float)table[i];
    out[i][2] = pick(given, i);
  END_VECTORIZE;
}

int main(void) {
  long double given[N];
  for (int i = 0; i < N; i++)
    given[i] = 1.0L / (i + 2);
  compute(given);
  PRINT_REAL_TABLE(out);
}
