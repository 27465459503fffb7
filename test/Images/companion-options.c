// A target's options reach each C source that holds its kernels.
// RUN: not offloadcc -c --offload-targets=printf --offload-compile-options=printf=-fno-such-flag %s -o %t.o 2>&1 \
// RUN:   | FileCheck %s
// CHECK: unknown argument: '-fno-such-flag'

#include <liboffload>

GPUKERN void clear(int n, float *x) {
  VECTORIZE_OVER(i, n);
  x[i] = 0;
  END_VECTORIZE;
}
