// Unlike rint, nearbyint does not raise the inexact flag.
// RUN: %check-targets %s
#include <fenv.h>
#include <liboffload>
#include <math.h>
#include <stdio.h>

int main(int count, char **unused) {
  double x = 1.5 + count;
  float y = 2.5f + count;
  feclearexcept(FE_ALL_EXCEPT);
  __blockingoffload { x = nearbyint(x), y = nearbyintf(y); }
  const int inexact = fetestexcept(FE_INEXACT);
  printf("%g %g %d\n", x, y, inexact);
}
