// Sums that round, over enough iterations to fill every level of a tree. The program checks their
// accuracy and that a second run gives the same bits, and prints the bits for runs to be compared.

// RUN: offloadcc -O2 -march=native --offload-targets=cpu_serial,cpu_openmp,opencl %s -o %t
// RUN: env OFFLOADCC_TARGET=cpu_openmp OMP_NUM_THREADS=1 %t > %t.one
// RUN: env OFFLOADCC_TARGET=cpu_openmp OMP_NUM_THREADS=5 %t > %t.five
// RUN: diff %t.one %t.five
// RUN: env OFFLOADCC_TARGET=opencl %t > %t.first
// RUN: env OFFLOADCC_TARGET=opencl %t > %t.second
// RUN: diff %t.first %t.second

// Exact math gives the bits of the sequential program, which a tree does not.
// RUN: offloadcc -O2 --offload-math=exact --offload-targets=cpu_serial,cpu_openmp %s -o %t.exact
// RUN: env OFFLOADCC_TARGET=cpu_serial %t.exact > %t.sequential
// RUN: env OFFLOADCC_TARGET=cpu_openmp OMP_NUM_THREADS=3 %t.exact | diff - %t.sequential
// RUN: not diff %t.one %t.sequential

#include "Inputs/results.h"
#include <assert.h>

enum { ROWS = 701, COLUMNS = 1003, N = ROWS * COLUMNS };
static double x[N];

typedef struct { double flat, nested, simd; long indices, hit; } Sums;

GPUKERN void add(int rows, int columns, Sums *s) {
  VECTORIZE_OVER(i, rows * columns);
    s->flat += x[i];
    s->indices += i;
    if (i % 4099 == 7)
      s->hit = i;
  END_VECTORIZE;
  VECTORIZE_OVER(r, rows);
    VECTORIZE_OVER(c, columns);
      s->nested += x[r * columns + c];
    END_VECTORIZE;
  END_VECTORIZE;
#pragma omp simd
  for (int i = 0; i < rows * columns; i++)
    s->simd += x[i];
}

int main(void) {
  for (int i = 0; i < N; i++)
    x[i] = 1.0 / (1 + i % 977);
  for (int rows = 1; rows <= ROWS; rows += 350) {
    const long count = rows * COLUMNS;
    Sums first = {0}, second = {0};
    add(rows, COLUMNS, &first);
    add(rows, COLUMNS, &second);
    long double exact = 0;
    for (int i = 0; i < count; i++)
      exact += x[i];
    assert(first.flat == second.flat && first.nested == second.nested);
    assert(fabsl(first.flat - exact) + fabsl(first.nested - exact) + fabsl(first.simd - exact) < 1e-7);
    assert(first.indices == count * (count - 1) / 2);
    assert(first.hit == (count - 8) / 4099 * 4099 + 7);
    printf("%a %a %a\n", first.flat, first.nested, first.simd);
  }
}
