// How the parts of a repaired map go through their iterations on a CPU.
// RUN: offloadcc -O2 -march=x86-64-v3 --emit-source=cpu_openmp %s | FileCheck %s

// The results have the same bits on any number of threads.
// RUN: offloadcc -O2 --offload-targets=cpu_openmp %s -lm -o %t
// RUN: env OMP_NUM_THREADS=1 %t > %t.one
// RUN: env OMP_NUM_THREADS=2 %t | diff %t.one -
// RUN: env OMP_NUM_THREADS=3 %t | diff %t.one -
#include "Inputs/digest.h"
#include <math.h>

// CHECK-DAG: offloadcc_library1(exp,
GPUKERN void histogram(int n, const double *x, int *bins, double *y) {
  VECTORIZE_OVER(i, n);
    y[i] = exp(x[i]);
    bins[(int)(y[i] * 10)]++;
  END_VECTORIZE;
}

// CHECK-DAG: offloadcc_library1(log,
GPUKERN void scan(int n, const int *sizes, double *y) {
  int total = 1;
  VECTORIZE_OVER(i, n);
    y[i] = log(total += sizes[i]);
  END_VECTORIZE;
}

// Much arithmetic for one update is worth lanes too.
// RUN: offloadcc -O2 -march=x86-64-v3 --emit-source=cpu_openmp %s | grep 'hashed_iteration_iteration_x'
GPUKERN void hashed(int n, int *bins) {
  VECTORIZE_OVER(i, n);
    bins[mixed(i) & 255]++;
  END_VECTORIZE;
}

// Lanes might round this step otherwise than the first pass does.
GPUKERN void rounded(int n, const double *x, double *y) {
  int kept = 0;
  VECTORIZE_OVER(i, n);
    if (sin(x[i]) > 0.5) y[kept++] = x[i];
  END_VECTORIZE;
}
// RUN: offloadcc -O2 -march=x86-64-v3 --emit-source=cpu_openmp %s | not grep 'offloadcc_library1(sin,'

// CHECK-DAG: sifted = offloadcc_sift(
GPUKERN void compact(int n, const double *x, double *y) {
  int kept = 0;
  VECTORIZE_OVER(i, n);
    if (x[i] > 0.7) y[kept++] = x[i];
  END_VECTORIZE;
}

// One thread needs no first pass.
// CHECK-DAG: summed = alone ? 0
GPUKERN void sum(int n, const double *x, double *y) {
  double total = 0.1;
  VECTORIZE_OVER(i, n);
    y[i] = total += x[i];
  END_VECTORIZE;
}

int main(void) {
  static double x[N], y[N];
  static int bins[N];
  FILL(x, mixed(i) % 1000 / 999.);
  AFTER(histogram(N, x, bins, y), y), SHOW(bins);
  AFTER(scan(N, bins, y), y);
  AFTER(hashed(N, bins), bins);
  AFTER(rounded(N, x, y), y);
  AFTER(compact(N, x, y), y);
  AFTER(sum(N, x, y), y);
}
