// PoCL keeps the variables of a whole group on one stack, so the group must shrink.
// RUN: offloadcc -O2 --offload-targets=opencl %s -o %t
// RUN: %on-pocl %t | FileCheck %s
// CHECK: 12345 629595

#include <liboffload>
#include <stdio.h>

int main(void) {
  int out[256], count = 50000, wanted = 2469;
  VECTORIZE_OVER(i, 256);
    int multiples[50000];
    for (int k = 0; k < count; k++)
      multiples[k] = k * i;
    out[i] = multiples[wanted];
  END_VECTORIZE;
  printf("%d %d\n", out[5], out[255]);
}
