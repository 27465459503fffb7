// What a team must get right that one thread gets for nothing.
// RUN: %check-targets --targets cuda %s
// RUN: offloadcc -O2 --offload-targets=cuda -Rpass=offload %s -o %t 2>&1 | grep "team of threads" | count 2
// RUN: %check-cuda --fails-with "team-hazards.c:.*assertion.*column" %t wild
#include <assert.h>
#include <liboffload>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
  int v[64];
} Row;

// The store changes its own index.
GPUKERN void place(int n, int m, Row *restrict rows, const int *restrict x) {
  VECTORIZE_OVER(i, n);
    int sum = 0;
    VECTORIZE_OVER(k, m);
      sum += x[i * m + k];
    END_VECTORIZE;
    rows[i].v[rows[i].v[0] & 63] = sum;
  END_VECTORIZE;
}

// No member may go on after one has failed.
GPUKERN void gather(int n, int m, const long *restrict column, const int *restrict x, int *restrict y) {
  VECTORIZE_OVER(i, n);
    int sum = 0;
    VECTORIZE_OVER(k, m);
      assert(column[i * m + k] < n);
      sum += x[column[i * m + k]];
    END_VECTORIZE;
    y[i] = sum + x[column[i * m]];
  END_VECTORIZE;
}

int main(int argc, char **argv) {
  Row *rows = calloc(4, sizeof *rows);
  int *x = malloc(160 * sizeof *x), *y = calloc(4, sizeof *y);
  long *column = calloc(160, sizeof *column);
  for (int k = 0; k < 160; k++)
    x[k] = 1, column[k] = k % 4;
  column[0] = argc > 1 ? 1L << 40 : 0;
  place(4, 40, rows, x);
  gather(4, 40, column, x, y);
  printf("%d %d %d\n", rows[0].v[0], rows[0].v[40], y[3]);
}
