// RUN: offloadcc --emit-ir %s -o %t.ir
// RUN: FileCheck %s --check-prefix=BEFORE < %t.ir
// RUN: offloadcc-opt -devirtualise %t.ir | FileCheck %s --implicit-check-not='(call-indirect' --implicit-check-not='(call i32 @sum'
// BEFORE: (call-indirect i32

// The choice is among the functions of the right type, and any other stops the run.
// CHECK-DAG: (return (call i32 @twice %
// CHECK-DAG: (return (call i32 @negate %
static int twice(int x) { return 2 * x; }
static int negate(int x) { return -x; }
static int sum(int x, int y) { return x + y; }
int (*unary[])(int) = {twice, negate};
int (*binary)(int, int) = sum;

// CHECK: (fail "{{.*}}devirtualise.c:[[@LINE+1]]:
/*gpukern*/ void run(int *y) { *y = unary[*y](1); }
