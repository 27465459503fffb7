// RUN: %check-targets %s --targets cpu_serial,cpu_openmp --gcc
// RUN: not offloadcc --offload-targets=opencl -c %s -o %t.o 2>&1 | FileCheck %s

#include "Inputs/results.h"
#include <alloca.h>

int main(void) {
  long out[30];
  VECTORIZE_OVER(i, 30);
    // CHECK: alloca.c:[[@LINE+1]]:5: error: target 'opencl' cannot express 'alloca'
    long *squares = alloca((i + 1) * sizeof *squares);
    for (long k = 0; k <= i; k++)
      squares[k] = k * k;
    out[i] = squares[i] + squares[i / 2];
  END_VECTORIZE;
  PRINT_INTEGERS(out, 30);
}
