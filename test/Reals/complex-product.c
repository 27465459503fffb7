// Clang fuses nothing in a complex product, so a number times its conjugate is real.
// RUN: %check-targets %s
#include <complex.h>
#include <liboffload>
#include <stdio.h>

int main(int count, char **unused) {
  double complex z[20];
  for (int i = 0; i < 20; i++) z[i] = 0.1 * (i + count) + 0.7 * I;
  VECTORIZE_OVER(i, 20);
    z[i] *= conj(z[i]);
  END_VECTORIZE;
  for (int i = 0; i < 20; i++) printf("%a %a\n", creal(z[i]), cimag(z[i]));
}
