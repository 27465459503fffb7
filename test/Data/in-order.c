// The trace and the summary show the launches in which a map ran in order.
// RUN: offloadcc --offload-targets=cpu_serial,cpu_openmp,cuda --offload-math=exact -w %s -o %t
// DEFINE: %{observed} = env OFFLOADCC_TRACE=%t.json OFFLOADCC_SUMMARY=1

// RUN: %{observed} OFFLOADCC_TARGET=cpu_openmp %t 2>&1 | FileCheck %s --check-prefix=SUMMARY
// RUN: %python -m json.tool %t.json > /dev/null
// RUN: FileCheck %s --check-prefix=CPU --implicit-check-not=in_order < %t.json
// SUMMARY: {{^ *}}2 {{.*}} sum at in-order.c:{{[0-9:]+}} (1 in order)
// SUMMARY: total (1 in order)
// CPU: "name": "sum", {{.*}}"in_order": true}

// RUN: %{observed} OFFLOADCC_TARGET=cuda OFFLOADCC_CUDA_DRIVER=%cuda-stand-in OFFLOADCC_NVRTC=%cuda-stand-in %t
// RUN: FileCheck %s --check-prefix=DEVICE --implicit-check-not=in_order < %t.json
// DEVICE: "name": "halve_launch{{.*}}"count": 1, "in_order": true}

// RUN: %{observed} OFFLOADCC_TARGET=cpu_serial %t 2>&1 | not grep 'in order'
// RUN: not grep in_order %t.json
#include <xobjects/headers/common.h>

// Exact math keeps this sum in order on a CPU.
GPUKERN void sum(int wanted, int n, const double *x, double *total) {
  if (!wanted)
    return;
  VECTORIZE_OVER(i, n);
  *total += x[i];
  END_VECTORIZE;
}

// A device cannot launch a map in a recursive function.
static void count(int n, double *x) {
  VECTORIZE_OVER(i, n);
  x[i]++;
  END_VECTORIZE;
  if (n > 1)
    count(n / 2, x);
}
GPUKERN void halve(int n, double *x) { count(n, x); }

int main(void) {
  double x[8] = {0}, total = 0;
  sum(1, 8, x, &total);
  sum(0, 8, x, &total);
  halve(8, x);
}
