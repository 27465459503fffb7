// RUN: %check-targets %s -- -ffp-contract=off
// The author forbids fused multiply-add.
#include <liboffload>
#include <stdio.h>
int main(int argc, char **argv) {
  double a[16], p[16], out[16];
  for (int i = 0; i < 16; i++) a[i] = 0.1 * argc, p[i] = a[i] * a[i];
  VECTORIZE_OVER(i, 16);
    out[i] = a[i] * a[i] - p[i];
  END_VECTORIZE;
  printf("%g\n", out[3]);
}
