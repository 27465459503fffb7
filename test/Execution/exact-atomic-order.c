// RUN: %check-targets %s --targets cpu_openmp -- --offload-math=exact -ffp-contract=off

// Lanes would make all the first additions before any of the second, and so round otherwise.
#include "xobjects/headers/atomicadd.h"
#include "xobjects/headers/common.h"
#include <stdio.h>

GPUKERN void deposit(int n, double *grid) {
#pragma omp simd
  for (int i = 0; i < n; i++) {
    atomicAdd(&grid[i % 2], 1e15 / (i + 3));
    atomicAdd(&grid[1 - i % 2], -1e15 / (i + 7));
  }
}

int main(void) {
  double grid[2] = {0};
  deposit(100, grid);
  printf("%a %a\n", grid[0], grid[1]);
}
