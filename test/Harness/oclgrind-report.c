// RUN: not %check-targets %s --targets opencl | FileCheck %s

// A report from Oclgrind fails a test whose output is right.
// CHECK: ok opencl, PoCL
// CHECK: FAILED opencl, Oclgrind: the device reports
// CHECK: data race
#include "xobjects/headers/common.h"
#include <stdio.h>

int main(void) {
  int values[4] = {0};
  // Pairs of iterations write the same element, so the promise is false.
  VECTORIZE_OVER(i, 8);
    OFFLOADCC_INDEPENDENT;
    values[i / 2] = i + 1;
  END_VECTORIZE;
  printf("%d\n", values[3] > 0);
}
