// RUN: offloadcc -Rpass=offload --emit-source=opencl %s -o %t.cl 2>&1 | FileCheck %s --check-prefix=REMARK --implicit-check-not=remark:
// RUN: FileCheck %s --implicit-check-not=unused --implicit-check-not=bump_outer_outer < %t.cl
// RUN: offloadcc --emit-source=opencl %s -o %t.cl 2>&1 | count 0

// A CPU has one space, so it needs one copy.
// RUN: offloadcc --emit-source=cpu_serial %s | FileCheck %s --check-prefix=CPU --implicit-check-not=bump_
// CPU: static int bump(int *counter, const int *amount)
#include <xobjects/headers/common.h>

// CHECK-DAG: __constant int primes[3] = {2, 3, 5};
static const int primes[3] = {2, 3, 5};

// CHECK:      /* bump(int *, const int *) with counter: local, amount: outer */
// CHECK-NEXT: static int bump_local_outer(int *counter, __global const int *amount) {
// CHECK:      /* bump(int *, const int *) with counter: outer, amount: local */
// CHECK-NEXT: static int bump_outer_local(__global int *counter, const int *amount) {
// CHECK:      /* bump(int *, const int *) with counter: local, amount: constant */
// CHECK-NEXT: static int bump_local_constant(int *counter, __constant {{(const )?}}int *amount) {
// REMARK-DAG: duplicates.c:[[@LINE+3]]:12: remark: duplicated 'bump(int *, const int *)' with counter: local, amount: outer
// REMARK-DAG: duplicates.c:[[@LINE+2]]:12: remark: duplicated 'bump(int *, const int *)' with counter: outer, amount: local
// REMARK-DAG: duplicates.c:[[@LINE+1]]:12: remark: duplicated 'bump(int *, const int *)' with counter: local, amount: constant
static int bump(int *counter, const int *amount) { return *counter += *amount; }

// CHECK-DAG: static __global int *second_outer(__global int *pair)
// CHECK-DAG: static int *second_local(int *pair)
// REMARK-DAG: duplicates.c:[[@LINE+2]]:13: remark: duplicated 'second(int *)' with pair: outer
// REMARK-DAG: duplicates.c:[[@LINE+1]]:13: remark: duplicated 'second(int *)' with pair: local
static int *second(int *pair) { return pair + 1; }

GPUFUN int unused(int *p) { return *p; }

// CHECK: __kernel void run(__global int *out, int which)
GPUKERN void run(int *out, int which) {
  int own[2] = {1, 2};
  bump(own, out);
  bump(own, out + 1);
  bump(out, own);
  bump(own, &primes[which]);
  *second(out) = *second(own);
}
