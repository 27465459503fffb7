// A load goes through the read-only cache if the author's `restrict` proves that
// the launch does not write there, and never otherwise.
// RUN: rm -rf %t && mkdir %t
// RUN: env OFFLOADCC_NVRTC=%real-nvrtc offloadcc --offload-arch=sm_90 --save-temps -c %s -o %t/a.o
// RUN: FileCheck %s < %t/read-only-loads.sm_90.ptx
// RUN: %check-targets %s --targets opencl,cuda
#include <liboffload>
#include <stdio.h>

// CHECK-LABEL: .entry apart_launch1(
// CHECK:       ld.global.nc.f64
// CHECK-NOT:   div.
GPUKERN void apart(int n, const double *RESTRICT from, double *RESTRICT to) {
  VECTORIZE_OVER(i, n);
  to[i] = from ? 2 * from[i] : -1;
  END_VECTORIZE;
}

// `const` alone promises nothing.
// CHECK-LABEL: .entry aliased_launch2(
// CHECK-NOT:   .nc
GPUKERN void aliased(int n, const double *from, double *to) {
  VECTORIZE_OVER(i, n);
  to[i] = from[i] + 1;
  to[i] += from[i];
  END_VECTORIZE;
}

// Here a copy of the pointer writes, after a trip through memory.
// CHECK-LABEL: .entry copied_launch{{[0-9]+}}(
// CHECK-NOT:   .nc
GPUKERN void copied(int n, double *RESTRICT x, double **RESTRICT slots, double *RESTRICT out) {
  VECTORIZE_OVER(i, n);
  OFFLOADCC_INDEPENDENT;
  slots[i] = x + i;
  const double before = x[i];
  *slots[i] = before + 1;
  out[i] = before + x[i];
  END_VECTORIZE;
}

// And here after it was one of two spaces.
// CHECK-LABEL: .entry tagged_launch{{[0-9]+}}(
// CHECK-NOT:   .nc
GPUKERN void tagged(int n, double *RESTRICT x, double *RESTRICT out) {
  VECTORIZE_OVER(i, n);
  double own = 0, before = x[i];
  double *either = i % 2 ? &own : x + i;
  *either = before + 5;
  out[i] += x[i] + own;
  END_VECTORIZE;
}

// The same holds for the forms that have a thread for each iteration.
// CHECK-LABEL: .entry apart_launch1_once(
// CHECK:       ld.global.nc.f64
// CHECK-LABEL: .entry aliased_launch2_once(
// CHECK-NOT:   .nc
int main(void) {
  double x[4] = {1, 2, 3, 4}, y[4], none[4], out[4], *slots[4] = {0};
  apart(4, x, y);
  apart(4, 0, none);
  aliased(4, y, y);
  copied(4, y, slots, out);
  tagged(4, y, out);
  for (int i = 0; i < 4; i++)
    printf("%g %g %g\n", none[i], y[i], out[i]);
}
