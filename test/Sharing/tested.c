// Each kernel is called with arguments that pass its test, and then with some that fail it.
// RUN: %check-targets %s --large --some-in-order -- -fno-strict-aliasing

// None of the former calls runs in order.
// RUN: %check-targets %s --targets cpu_openmp,opencl -- -fno-strict-aliasing -DN=203 -DONLY_PASSING
#include "Inputs/digest.h"

static unsigned a[4 * N], b[4 * N];
static int order[N], start[N + 1];
static unsigned *row_of[N];

GPUKERN void step(int n, const unsigned *from, unsigned *to) {
  VECTORIZE_OVER(i, n);
    to[i] = 3 * from[i] + 1;
  END_VECTORIZE;
}

GPUKERN void shifted(int n, int by, unsigned *x) {
  VECTORIZE_OVER(i, n);
    x[i + by] = 5 * x[i] + i;
  END_VECTORIZE;
}

GPUKERN void strided(int n, int stride, unsigned *x) {
  VECTORIZE_OVER(i, n);
    x[i * stride] = 3 * x[i * stride] + i;
  END_VECTORIZE;
}

GPUKERN void pitched(int width, int height, int pitch, unsigned *x) {
  VECTORIZE_OVER(row, height);
    VECTORIZE_OVER(column, width);
      x[row * pitch + column] = 3 * x[row * pitch + column] + row;
    END_VECTORIZE;
  END_VECTORIZE;
}

GPUKERN void permuted(int n, const int *to, unsigned *x) {
  VECTORIZE_OVER(i, n);
    x[to[i]] = 3 * x[to[i]] + i;
  END_VECTORIZE;
}

GPUKERN void gathered(int n, const int *at, const unsigned *from, unsigned *to) {
  VECTORIZE_OVER(i, n);
    to[i] = from[at[i]] + 1;
  END_VECTORIZE;
}

GPUKERN void between_offsets(int n, const int *first, unsigned *x) {
  VECTORIZE_OVER(row, n);
    for (int k = first[row]; k < first[row + 1]; k++)
      x[k] = 3 * x[k] + row;
  END_VECTORIZE;
}

GPUKERN void by_pointers(int n, unsigned *const *RESTRICT rows) {
  VECTORIZE_OVER(row, n);
    for (int k = 0; k < 3; k++)
      rows[row][k] = 3 * rows[row][k] + row;
  END_VECTORIZE;
}

// A store to `to` may change a `short` only because of -fno-strict-aliasing.
GPUKERN void punned(int n, const unsigned short *from, unsigned *to) {
  VECTORIZE_OVER(i, n);
    to[i] = from[i] * 65539u;
  END_VECTORIZE;
}

GPUKERN void summed(int n, const unsigned *x, unsigned *sum) {
  VECTORIZE_OVER(i, n);
    *sum += x[i];
  END_VECTORIZE;
}

int main(void) {
  FILL(a, mixed(i));
  FILL(order, i * 64 % N);
  FILL(start, i ? start[i - 1] + mixed(i) % 4 : 0);
  FILL(row_of, a + 3 * order[i]);
  AFTER(step(N, a, b), b);
  AFTER(step(N, a, a), a);
  AFTER(step(N, a, a + N), a);
  AFTER(step(N, a + N, a), a);
  AFTER(shifted(N, 0, a), a);
  AFTER(shifted(N, N, a), a);
  AFTER(shifted(N, -N, a + N), a);
  AFTER(strided(N, 3, a), a);
  AFTER(pitched(3, N, 3, a), a);
  AFTER(permuted(N, order, a), a);
  AFTER(gathered(N, order, a, b), b);
  AFTER(between_offsets(N, start, a), a);
  AFTER(by_pointers(N, row_of), a);
  AFTER(punned(N, (unsigned short *)a, b), b);
  AFTER(summed(N, a, a + N), a);

#ifndef ONLY_PASSING
  AFTER(step(N, a, a + 1), a);
  AFTER(step(N, a + 1, a), a);
  AFTER(step(N, a, a + N - 1), a);
  AFTER(shifted(N, 2, a), a);
  AFTER(shifted(N, N - 1, a), a);
  AFTER(strided(N, 0, a), a);
  AFTER(pitched(3, N, 2, a), a);
  AFTER(gathered(N, order, a, a), a);
  AFTER(punned(N, (unsigned short *)a, a), a);
  AFTER(summed(N, a, a + N - 1), a);

  // Just two iterations meet, and they are far apart.
  order[N - 1] = order[N / 4];
  AFTER(permuted(N, order, a), a);
  // A CPU soon takes turns between the inspection and the plain loop.
  for (int call = 0; call < 12; call++)
    permuted(N, order, a);
  start[N - 1] = start[N / 4];
  AFTER(between_offsets(N, start, a), a);
  row_of[N - 1] = row_of[N / 4] + 2;
  AFTER(by_pointers(N, row_of), a);
#endif
}
