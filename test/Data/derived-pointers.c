// A pointer that the host derives must not become null on its way to a launch,
// however far before the copied slice it lies.
// RUN: %check-targets %s

#include <liboffload>
#include <stdio.h>

GPUKERN void slide(int n, const double *in, double *out) {
  for (int k = 0; k < 1000; ++k) {
    const double *from = in + k;
    VECTORIZE_OVER(i, n);
    out[i] += from[i + 1000 - k];
    END_VECTORIZE;
  }
}

int main(void) {
  static double in[2000], out[4];
  for (int i = 0; i < 2000; ++i)
    in[i] = i;
  slide(4, in, out);
  printf("%g %g\n", out[0], out[3]);
}
