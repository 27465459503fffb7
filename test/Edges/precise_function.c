// RUN: %check-targets %s -- -ffast-math
// RUN: %check-targets %s -- -Ofast -Wno-deprecated-ofast
// One function stays precise under fast math.
#include <liboffload>
#include <stdio.h>
#pragma float_control(precise, on, push)
static double lost_part(double big, double small) { double t = big + small; return small - (t - big); }
#pragma float_control(pop)
int main(int argc, char **argv) {
  double big[16], small[16], out[16];
  for (int i = 0; i < 16; i++) big[i] = 1e10 * argc, small[i] = 1e-10 * argc;
  VECTORIZE_OVER(i, 16);
    out[i] = lost_part(big[i], small[i]);
  END_VECTORIZE;
  printf("%g\n", out[3]);
}
