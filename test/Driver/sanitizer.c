// AddressSanitizer sees into device code on a CPU, and leaves a correct program alone.
// RUN: offloadcc -fsanitize=address -g %s -o %t
// RUN: env OFFLOADCC_TARGET=cpu_openmp %t 100 | FileCheck %s
// RUN: env OFFLOADCC_TARGET=opencl ASAN_OPTIONS=detect_leaks=0 %t 100 | FileCheck %s
// RUN: env OFFLOADCC_TARGET=cpu_openmp not %t 101 2>&1 | FileCheck %s --check-prefix=BEYOND
// CHECK: last 99
// BEYOND: AddressSanitizer: heap-buffer-overflow
#include <stdio.h>
#include <stdlib.h>
#include <xobjects/headers/common.h>

GPUKERN void count(int n, int *y) {
  VECTORIZE_OVER(i, n);
  y[i] = i;
  END_VECTORIZE;
}

int main(int argc, char **argv) {
  int *y = malloc(100 * sizeof *y);
  count(atoi(argv[1]), y);
  printf("last %d\n", y[99]);
  free(y);
}
