// `omp atomic` is the device's own instruction, in each of its forms.
// RUN: %check-targets --launches 1 %s -- -fopenmp --offload-parallel
// RUN: offloadcc -O2 -fopenmp --offload-parallel -Rpass=offload -c %s -o %t.o 2>&1 | FileCheck %s
// CHECK: 'omp parallel for' is offloaded to cpu_openmp, opencl, cuda
#include <stdio.h>

int main(void) {
  enum { N = 500 };
  int up = 0, down = 0, flipped = 3, mixed = 0, next = 0, slots[N + 1] = {0}, flag = 0, bins[4] = {0};
  unsigned bits = 0, product = 1, constant = 9, seen[N];
  double half = 0;
#pragma omp parallel for
  for (int i = 0; i < N; i++) {
#pragma omp atomic
    up++;
#pragma omp atomic update
    down = down - 2;
#pragma omp atomic
    flipped = 10 - flipped;
#pragma omp atomic
    mixed += 1.5;
#pragma omp atomic
    bits |= 1u << i % 20;
#pragma omp atomic seq_cst
    product *= 2 * i + 1;
#pragma omp atomic
    half += 0.5;
#pragma omp atomic write
    flag = 4;
#pragma omp atomic read
    seen[i] = constant;
    int before, after;
#pragma omp atomic capture
    before = next++;
#pragma omp atomic capture
    {
      bins[i % 4] += 3;
      after = bins[i % 4];
    }
#pragma omp atomic
    slots[before] += 1;
#pragma omp atomic
    slots[N] += after;
  }
  int filled = 0;
  for (int i = 0; i < N; i++)
    filled += slots[i] == 1 && seen[i] == 9;
  printf("%d %d %d %d %x %u %g %d %d %d\n", up, down, flipped, mixed, bits, product, half, flag, filled, slots[N]);
}
