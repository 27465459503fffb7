// The expected output is that without OpenMP, since Clang's own code for this scan crashes.
// RUN: %check-targets --launches 2 %s -- -fopenmp --offload-parallel
#include <stdio.h>

int main(void) {
  static long before[5000], after[5000];
  long sum = 2;
#pragma omp parallel for reduction(inscan, + : sum)
  for (int i = 0; i < 5000; i++) {
    before[i] = sum;
#pragma omp scan exclusive(sum)
    sum += i % 3;
  }
#pragma omp parallel for reduction(inscan, + : sum)
  for (int i = 0; i < 5000; i++) {
    sum += before[i] & 1;
#pragma omp scan inclusive(sum)
    after[i] = sum;
  }
  printf("%ld %ld %ld\n", before[4999], after[2500], sum);
}
