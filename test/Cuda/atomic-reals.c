// The hardware adds floats atomically, but would flush these tiny sums to zero.
// RUN: %check-targets %s --targets cuda
#include <liboffload>
#include <stdio.h>
#include <xobjects/headers/atomicadd.h>

int main(void) {
  float tiny = 0, plain = 0x1p-140f, zero = -0.0f;
  double wide = 0;
  static int stored[1000];
  VECTORIZE_OVER(i, 1000);
  // If the results were dropped, each group would sum its amounts first.
  stored[i] = atomicAdd(&tiny, i % 2 ? 0x1p-140f : 0.0f) >= 0;
  stored[i] += atomicAdd(&plain, 0.5f) >= 0;
  stored[i] += atomicAdd(&wide, 0x1p-1070) >= 0;
  stored[i] += atomicAdd(&zero, 0.0f) == 0;
  END_VECTORIZE;
  printf("%a %a %a %a %d\n", tiny, plain, wide, zero, stored[999]);
}
