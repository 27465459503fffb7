// A block has the floating-point environment of its launch, and its flags arrive at the join.
// RUN: offloadcc -O2 -frounding-math %s -lm -o %t
// RUN: env OFFLOADCC_TARGET=cpu_openmp %t flags
// RUN: %with-cuda %t flags
// RUN: %with-cuda OFFLOADCC_TARGET=cuda not %t 2>&1 | FileCheck %s
// CHECK: error: {{.*}}asynchronous.c:{{.*}} rounding mode is upwards

// A plugin that runs kernels on the calling thread rounds as that does.
// RUN: offloadcc -O2 -frounding-math --offload-targets=printf %s -lm -o %t.printf
// RUN: env OFFLOADCC_TARGET=printf %t.printf
#include <assert.h>
#include <fenv.h>
#include <liboffload>

static double x = 1, three = 3;

int main(int count, char **words) {
  fesetround(FE_UPWARD);
  offloadThread_t job = __offload suspended() { x /= three; };
  fesetround(FE_TONEAREST);
  feclearexcept(FE_ALL_EXCEPT);
  offloadThreadStart(job);
  offloadThreadJoin(job);
  assert(count < 2 || fetestexcept(FE_ALL_EXCEPT) == FE_INEXACT);
  assert(x == 0x1.5555555555556p-2);
}
