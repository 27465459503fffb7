// RUN: %check-targets %s --targets cpu_openmp

// A store that waits for its neighbours is made before the array around it is cleared.
#include <liboffload>
#include <new>
#include <stdio.h>

struct Row {
  float a[4];
} rows[40];

GPUKERN void clear(int n) {
  VECTORIZE_OVER(i, n);
    Row *row = &rows[i];
    row->a[1] = 5;
    new (row) Row{};
    row->a[2] = i;
  END_VECTORIZE;
}

int main() {
  clear(40);
  for (const Row &row : rows)
    printf("%g %g\n", row.a[1], row.a[2]);
}
