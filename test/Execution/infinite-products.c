// RUN: %check-targets %s

// A complex product with an infinite factor is infinite, and not NaN.
#include "Inputs/results.h"
#include <complex.h>

enum { N = 27 };
static double parts[] = {1, INFINITY, NAN};
static long out[N][2];

int main(void) {
#if 0
  //vectorize_over this annotation is never read
#endif
  VECTORIZE_OVER(i, N);
    double complex z = __builtin_complex(parts[i % 3], parts[i / 3 % 3]);
    z *= __builtin_complex(parts[i / 9], 0.0);
    out[i][0] = isinf(creal(z)) != 0;
    out[i][1] = isnan(cimag(z)) != 0;
  END_VECTORIZE;
  PRINT_TABLE(out);
}
