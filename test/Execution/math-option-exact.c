// RUN: %check-targets %s --targets cpu_serial,cpu_openmp -- --offload-math=exact -ffp-contract=off

// With --offload-math=exact, a CPU gives the bits of the scalar program.
#include "Inputs/results.h"

enum { N = 67 };
static double out[N][4];

int main(void) {
  VECTORIZE_OVER(i, N);
    const double x = 0.1 + i / 7.0;
    const float narrow = x;
    out[i][0] = x * x - 0.3 * x + 1 / x;
    out[i][1] = sin(x) * exp(-x) + log(x);
    out[i][2] = pow(x, 1.7) + erfc(x / 5);
    out[i][3] = cosf(narrow) * narrow + expf(narrow);
  END_VECTORIZE;
  PRINT_REAL_TABLE(out);
}
