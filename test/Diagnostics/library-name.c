// A kernel has C linkage, so this one replaces the function that PoCL calls.
// RUN: offloadcc -w %s -o %t
// RUN: env OFFLOADCC_TARGET=opencl not timeout 60 %t 2>&1 | FileCheck %s
// CHECK: library-name.c:[[@LINE+3]]:{{.*}}the name of a function of the C library

#include <xobjects/headers/common.h>
GPUKERN void access(int *x) { *x = 1; }

int main(void) {
  int x = 0;
  access(&x);
}
