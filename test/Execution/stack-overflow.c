// On OpenCL, recursion that is too deep stops the run, and the user can give it more room.
// RUN: offloadcc --offload-targets=opencl %s -o %t
// RUN: %t 2000 | FileCheck %s --check-prefix=USUAL
// RUN: not %t 20000 2>&1 | FileCheck %s --implicit-check-not=reached
// RUN: env OFFLOADCC_OPENCL_STACK=2000000 %t 20000 | FileCheck %s --check-prefix=DEEP
// RUN: env OFFLOADCC_OPENCL_STACK=1k not %t 1 2>&1 | FileCheck %s --check-prefix=WORD
// RUN: env OFFLOADCC_OPENCL_STACK=2000000000 not %t 1 2>&1 | FileCheck %s --check-prefix=HUGE
// USUAL: reached 2099
// DEEP: reached 20099
// WORD: OFFLOADCC_OPENCL_STACK is '1k', which is not
// HUGE: have room for only {{.*}} 'ulimit -s'
#include <liboffload>
#include <stdio.h>
#include <stdlib.h>

static int descend(int levels) {
  // CHECK: stack-overflow.c:[[@LINE+1]]:{{[0-9]+}}: recursion has overflowed the stack; set OFFLOADCC_OPENCL_STACK to more bytes
  return levels == 0 ? 0 : descend(levels - 1) + 1;
}

int main(int count, char **arguments) {
  int levels = atoi(arguments[1]), reached[100];
  VECTORIZE_OVER(i, 100);
    reached[i] = descend(levels + i);
  END_VECTORIZE;
  printf("reached %d\n", reached[99]);
}
