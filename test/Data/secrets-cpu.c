// Code that is built for no device has no plan of transfers. Its capture goes by the globals that it names, and by types.
// RUN: offloadcc -O1 --offload-targets=cpu_serial,cpu_openmp %s -o %t
// RUN: env LD_PRELOAD=liboffloadcc.so.1 TOKEN=SECRET-environment OFFLOADCC_CAPTURE=%t.capture %t
// RUN: not grep -ao 'SECRET[-a-z]*' %t.capture
// RUN: offloadcc-replay %t.capture %t --target=cpu_serial && offloadcc-replay %t.capture %t --target=cpu_openmp

// A global that only a CPU's context uses is there too.
// RUN: offloadcc -O1 --offload-targets=cpu_serial,opencl %s -o %t
// RUN: env OFFLOADCC_TARGET=cpu_serial OFFLOADCC_CAPTURE=%t.capture %t
// RUN: offloadcc-replay %t.capture %t --target=cpu_serial

#include <liboffload>
#include <stdlib.h>
#include <string.h>

char unrelated[32] = "SECRET-global";
static double factor, *offsets;

GPUKERN void scale(int n, double *values) {
  VECTORIZE_OVER(i, n);
    values[i] += offsets[i];
#ifdef XO_CONTEXT_CPU
    values[i] *= factor;
#endif
  END_VECTORIZE;
}

__attribute__((noinline)) static double call(void) {
  char *volatile block = strdup("SECRET-heap");
  double values[4] = {1, 2, 3, 4};
  scale(4, values);
  return values[3] + (block == unrelated);
}

int main(void) {
  volatile char local[32];
  for (int i = 0; i < 12; i++)
    local[i] = "SECRET-local"[i];
  factor = 3;
  offsets = calloc(4, sizeof *offsets);
  offsets[3] = 1;
  return call() != 15;
}
