// A test reads nothing that the plain loop does not. Each kernel is called with an index that
// some iterations use, and with a wild one that none does.
// RUN: %check-targets %s --targets cpu_openmp,opencl,cuda --some-in-order --in-order 2 -- -DN=203

// The valid indices keep their maps parallel.
// RUN: %if thorough %{ %check-targets %s --targets cpu_openmp,opencl -- -DN=203 -DONLY_PARALLEL %}
#include "Inputs/digest.h"
#include <stdint.h>

static int a[2 * N], b[N], flags[N];

GPUKERN void by_data(int n, const int *x, int **rows, int which) {
  VECTORIZE_OVER(i, n);
    if (x[i] > 0) rows[which][i] += x[i];
  END_VECTORIZE;
}

GPUKERN void by_index(int n, int first, const int *shifts, int which, const int *from, int *to) {
  VECTORIZE_OVER(i, n);
    if (i >= first) to[i] = from[i + shifts[which]];
  END_VECTORIZE;
}

GPUKERN void by_arguments(int n, int one, int other, int **rows, int which, int *to) {
  VECTORIZE_OVER(i, n);
    if (one) to[i] += rows[which][i];
    if (other) to[i] *= rows[which][i + 1];
  END_VECTORIZE;
}

GPUKERN void by_length(int n, const int *length, int **rows, int which, int *to) {
  VECTORIZE_OVER(i, n);
    for (int k = 0; k < length[i]; k++) to[i] += rows[which][k];
  END_VECTORIZE;
}

GPUKERN int best_of(int n, const int *x, int *best, int which) {
  int at = -1;
  VECTORIZE_OVER(i, n);
    if (x[i] > 0 && x[i] > best[which]) { best[which] = x[i]; at = i; }
  END_VECTORIZE;
  return at;
}

#ifndef ONLY_PARALLEL
// No test can tell whether these conditions hold.
GPUKERN void by_loop(int n, int m, const int *x, int **rows, int which) {
  VECTORIZE_OVER(i, n);
    int hits = 0;
    for (int k = 1; k < m; k++) hits += x[i] == k;
    if (hits) rows[which][i] = rows[which][i + n];
  END_VECTORIZE;
}

GPUKERN void shifted_order(int n, int m, const int *x, const int *order, long shift, int *to) {
  VECTORIZE_OVER(i, n);
    int hits = 0;
    for (int k = 1; k < m; k++) hits += x[i] == k;
    if (hits) to[order[i + shift]] = i;
  END_VECTORIZE;
}
#endif

int main(void) {
  int *rows[] = {0, a}, shifts[] = {0, 5}, best[] = {0, 1}, none[N] = {0};
  volatile int wild = INT32_MAX;
  FILL(a, mixed(i) % 100);
  FILL(flags, i > N / 2 ? mixed(i) % 4 : 0);
  AFTER(by_data(N, flags, rows, 1), a);
  AFTER(by_data(N, none, rows, wild), a);
  AFTER(by_index(N, 7, shifts, 1, a, b), b);
  AFTER(by_index(N, N, shifts, wild, a, b), b);
  AFTER(by_arguments(N, 0, 1, rows, 1, b), b);
  AFTER(by_arguments(N, 0, 0, rows, wild, b), b);
  AFTER(by_length(N, flags, rows, 1, b), b);
  printf("%d\n", best_of(N, flags, best, 1));
#ifndef ONLY_PARALLEL
  AFTER(by_length(N, none, rows, wild, b), b);
  printf("%d\n", best_of(N, none, best, wild));
  AFTER(by_loop(N, 3, none, rows, wild), a);
  AFTER(shifted_order(N, 3, none, flags, wild, a), a);
#endif
}
