// A slice for each thread, in a program that also links GCC's OpenMP runtime.
// RUN: %check-targets %s -- -l:libgomp.so.1
#include <liboffload>
#include <stdio.h>
#ifdef XO_CONTEXT_CPU_OPENMP
#include <omp.h>
#endif
GPUKERN void slices(int n, int *x) {
#ifdef XO_CONTEXT_CPU_OPENMP
#pragma omp parallel
  for (int me = omp_get_thread_num(), all = omp_get_num_threads(), i = n * me / all; i < n * (me + 1) / all; i++) {
#pragma omp atomic
    x[i] += 1;
  }
#else
  for (int i = 0; i < n; i++) x[i] += 1;
#endif
}
int main(void) {
  int x[4] = {0};
  slices(4, x);
  printf("%d %d %d %d\n", x[0], x[1], x[2], x[3]);
}
