// The hardware adds floats atomically, but would flush these tiny sums to zero.
// RUN: %check-targets %s --targets cuda
#include <liboffload>
#include <stdio.h>
#include <xobjects/headers/atomicadd.h>

int main(void) {
  float tiny = 0, plain = 0x1p-140f;
  double wide = 0;
  static int stored[1000];
  VECTORIZE_OVER(i, 1000);
  stored[i] = 1; // Otherwise each thread would sum its amounts first.
  atomicAdd(&tiny, 0x1p-140f);
  atomicAdd(&plain, 0.5f);
  atomicAdd(&wide, 0x1p-1070);
  END_VECTORIZE;
  printf("%a %a %a\n", tiny, plain, wide);
}
