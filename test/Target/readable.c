// Generated source keeps the author's names and control flow, and RESTRICT.
// RUN: offloadcc --emit-source=cpu_serial %s | FileCheck %s --implicit-check-not=goto
// RUN: offloadcc --emit-source=opencl %s | FileCheck %s --implicit-check-not=goto
// RUN: offloadcc --emit-source=cuda %s | FileCheck %s --implicit-check-not=goto
#include <xobjects/headers/common.h>

// CHECK:      int collatz(int value) {
// CHECK-NEXT:   int rounds = 0;
// CHECK-NEXT:   while (value != 1) {
// CHECK-NEXT:     if (value % 2 == 0) {
// CHECK:          } else {
// CHECK-NEXT:       value = 3 * value + 1;
// CHECK:        return rounds;
static int collatz(int value) {
  int rounds = 0;
  while (value != 1) {
    if (value % 2 == 0)
      value /= 2;
    else
      value = 3 * value + 1;
    rounds++;
  }
  return rounds;
}

// CHECK: void run({{.*}}int *{{ ?_*}}restrict{{_*}} lengths)
GPUKERN void run(int *RESTRICT lengths) { *lengths = collatz(*lengths); }
