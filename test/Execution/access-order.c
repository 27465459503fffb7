// RUN: %check-targets %s --targets cpu_openmp,opencl

// An iteration loads what it has just stored, at an address that no compiler can tell apart from
// its neighbours'. PoCL's vectoriser groups such accesses, and would swap them.
#include <liboffload>
#include <stdio.h>

enum { N = 1000, Width = 4 };
typedef struct {
  float cell[Width];
} Row;

static void step(short *row, int from, int to) { row[to] = row[from] + 1; }

GPUKERN void in_callee(int n, int from, int to, short *rows) {
  VECTORIZE_OVER(i, n);
    step(rows + Width * i, from, to);
    step(rows + Width * i, from + 1, to + 1);
  END_VECTORIZE;
}

GPUKERN void in_struct(int n, int from, int to, Row *rows) {
  VECTORIZE_OVER(i, n);
    rows[i].cell[to] = rows[i].cell[from] + 1;
    rows[i].cell[to + 1] = rows[i].cell[from + 1] + 1;
  END_VECTORIZE;
}

GPUKERN void by_two_pointers(int n, int *from, int *to) {
  VECTORIZE_OVER(i, n);
    to[Width * i] = from[Width * i] + 1;
    to[Width * i + 1] = from[Width * i + 1] + 1;
  END_VECTORIZE;
}

GPUKERN void load_first(int n, int from, int to, int *rows, int *old) {
  VECTORIZE_OVER(i, n);
    rows[Width * i + to] = -1;
    old[i] = rows[Width * i + from];
    rows[Width * i + to + 1] = -2;
  END_VECTORIZE;
}

int main(void) {
  static short shorts[N * Width];
  static Row rows[N];
  static int ints[N * Width], more[N * Width], old[N];
  for (int i = 0; i < N * Width; i++)
    rows[i / Width].cell[i % Width] = shorts[i] = ints[i] = more[i] = 10 * (i % Width);
  in_callee(N, 0, 1, shorts);
  in_struct(N, 0, 1, rows);
  by_two_pointers(N, ints, ints + 1);
  load_first(N, 1, 0, more, old);
  long sums[4] = {0};
  for (int i = 0; i < N; i++) {
    sums[0] += shorts[Width * i + 2];
    sums[1] += rows[i].cell[2];
    sums[2] += ints[Width * i + 2];
    sums[3] += old[i];
  }
  printf("%ld %ld %ld %ld\n", sums[0], sums[1], sums[2], sums[3]);
}
