// RUN: echo 41 > %t.expected
// RUN: not %check-targets %s --expected %t.expected | FileCheck %s

// A wrong output fails on every device.
// CHECK: FAILED cpu_serial: wrong output
// CHECK: -41
// CHECK-NEXT: +42
// CHECK: FAILED cpu_openmp, 1 thread: wrong output
// CHECK: FAILED cpu_openmp, 3 threads: wrong output
// CHECK: FAILED opencl, PoCL: wrong output
// CHECK: FAILED opencl, Oclgrind: wrong output
// CHECK: FAILED cuda, stand-in driver: wrong output
#include <stdio.h>

int main(void) {
  int answer = 21;
  __blockingoffload { answer *= 2; };
  printf("%d\n", answer);
}
