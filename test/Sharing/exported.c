// In a kernel that another launcher starts, each thread makes the test. So the loop that follows
// a failure is watched, and must not overwrite what the test loads.
// RUN: offloadcc --emit-source=opencl %s -o %t.cl
// RUN: FileCheck %s < %t.cl
// RUN: clang -xcl -cl-std=CL1.2 -fsyntax-only %t.cl
// RUN: FileCheck %s --check-prefix=COUNT < %t.cl
#include <liboffload>

typedef struct { int shift; } Plan;

static void put(int *to, int value) { *to = value; }

// CHECK-LABEL: void shifted(
// CHECK:       offloadcc_thread() == 0
// CHECK:       tested = tested_values(
// CHECK:       *{{.*}} = value
// CHECK-NEXT:  if (tested_values({{.*}}) != tested) {
// CHECK:       printf("offloadcc: error: {{.*}}exported.c:[[@LINE+2]]:{{[0-9]+}}: this map overwrites a pointer or a size
GPUKERN void shifted(int n, const Plan *plan, int *x) {
  VECTORIZE_OVER(i, n);
    put(x + i + plan->shift, x[i]);
  END_VECTORIZE;
}

// This test loads nothing.
// CHECK-LABEL: void copied(
// CHECK-NOT:   tested_values
// CHECK:       {{^}}}
GPUKERN void copied(int n, const int *from, int *to) {
  VECTORIZE_OVER(i, n);
    to[i] = from[i];
  END_VECTORIZE;
}

// A late thread would find another count, so this kernel needs the glue.
// COUNT-NOT: void counted(
GPUKERN void counted(const int *from, int *to) {
  VECTORIZE_OVER(i, to[0]);
    to[i] = from[i];
  END_VECTORIZE;
}
