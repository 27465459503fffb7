// RUN: %check-targets --large %s
// RUN: offloadcc -O2 --offload-targets=opencl %s -o %t
// RUN: env OFFLOADCC_TARGET=opencl OFFLOADCC_TRACE=%t.json %t > /dev/null
// RUN: grep -c '"cat": "launch"' %t.json | FileCheck %s --match-full-lines
// CHECK: 2
// Three reductions in one map.
#include <liboffload>
#include <stdio.h>
int x[1000003];
int main(void) {
  for (int i = 0; i < 1000003; i++) x[i] = i * 31 % 1013;
  long sum = 0, odd = 0;
  int most = 0;
  VECTORIZE_OVER(i, 1000003);
    sum += x[i], odd += x[i] & 1;
    if (x[i] > most) most = x[i];
  END_VECTORIZE;
  printf("%ld %ld %d\n", sum, odd, most);
}
