// RUN: offloadcc -march=x86-64-v3 -Rpass=offload --emit-source=cpu_openmp %s -o %t.c 2>&1 | FileCheck %s --check-prefix=REMARK --implicit-check-not=vectorised
// RUN: FileCheck %s < %t.c
#include <xobjects/headers/common.h>

// CHECK-LABEL: void contiguous_iteration_x{{[0-9]+}}(
// CHECK: offloadcc_stream(y + i, streams, offloadcc_load([[VECTOR:f32x[0-9]+]], x + i) * offloadcc_splat([[VECTOR]], factor));
// CHECK: #pragma omp parallel for
GPUKERN void contiguous(int n, const float *factor, const float *x, float *y) {
  // REMARK: vectors.c:[[@LINE+1]]:3: remark: map is vectorised with {{8|16|32}} lanes
  VECTORIZE_OVER(i, n);
  y[i] = x[i] * *factor;
  END_VECTORIZE;
}

// CHECK-LABEL: void divergent_iteration_x{{[0-9]+}}(
// CHECK: [[MASK:[a-z]+]] = offloadcc_mask(
// CHECK: offloadcc_store_masked(y + i, [[MASK]], offloadcc_library1(exp,
GPUKERN void divergent(int n, const double *x, double *y) {
  // REMARK: vectors.c:[[@LINE+1]]:3: remark: map is vectorised with {{4|8|16}} lanes
  VECTORIZE_OVER(i, n);
  if (x[i] > 0)
    y[i] = exp(x[i]);
  END_VECTORIZE;
}

// A branch that all lanes take alike needs no mask.
// CHECK-LABEL: void uniform_iteration_x{{[0-9]+}}(
// CHECK-NOT: mask
// CHECK: if (enabled != 0) {
// CHECK-NEXT: offloadcc_store(y + i, offloadcc_load_indexed(
GPUKERN void uniform(int n, int enabled, const int *from, const double *x, double *restrict y) {
  // REMARK: vectors.c:[[@LINE+1]]:3: remark: map is vectorised with {{4|8|16}} lanes
  VECTORIZE_OVER(i, n);
  if (enabled)
    y[i] = x[from[i]];
  END_VECTORIZE;
}
