// A block calls a helper that has OpenMP pragmas already.
// RUN: %check-targets --launches 1 %s -- -fopenmp --offload-parallel -w
#include <liboffload>
#include <stdio.h>
static double a[1000];
static void fill(int n) {
#pragma omp parallel for
  for (int i = 0; i < n; i++) a[i] = i;
}
int main(void) {
  __blockingoffload() { fill(1000); };
  double s = 0;
  for (int i = 0; i < 1000; i++) s += a[i];
  printf("%g\n", s);
}
