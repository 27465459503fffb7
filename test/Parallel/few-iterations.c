// A few long iterations go to all threads, in narrow groups or one by one, with the same results.
// RUN: %check-targets --targets cpu_openmp %s -- -fopenmp --offload-parallel
// RUN: offloadcc -O2 -march=native -fopenmp --offload-parallel %s -o %t && env OMP_NUM_THREADS=1 %t > %t.one
// RUN: env OMP_NUM_THREADS=7 OFFLOADCC_LANES=always %t | diff %t.one -
// RUN: offloadcc -O2 -fopenmp --offload-parallel --emit-source=cpu_openmp %s | grep '= offloadcc_.*unit(' | count 3
#include <stdio.h>

static unsigned walk(unsigned x) {
  for (int k = 0; k < 20000; k++)
    x = x * 1664525 + 1013904223 + (x >> 7);
  return x;
}

int main(void) {
  static unsigned out[160], grid[3][160];
  for (int n = 0; n < 160; n += 1 + n / 8) {
#pragma omp parallel for
    for (int i = 0; i < n; i++)
      out[i] = walk(i / 4 + n) + i % 8;
    unsigned sum = 0, best = 0;
    int at = -1;
#pragma omp parallel for reduction(+ : sum)
    for (int i = 0; i < n; i++) {
      unsigned x = walk(out[i] + i / 2);
      sum += x;
#pragma omp critical
      if (x > best)
        best = x, at = i;
    }
#pragma omp parallel for collapse(2)
    for (int row = 0; row < n % 4; row++)
      for (int i = 0; i < n; i++)
        grid[row][i] += walk(row + i / 4);
    for (int i = 0; i < 480; i++)
      sum = 31 * sum + grid[i / 160][i % 160];
    printf("%u %u %d\n", sum, best, at);
  }
}
