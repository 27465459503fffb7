// Updates at addresses that data gives. No map runs in order.
// RUN: %check-targets %or-cpu-only %s --large
// RUN: %check-targets %s --targets opencl -- -DN=203

// Brief updates of reals get parts only if they are many.
// RUN: %if thorough %{ %check-targets %s --targets cpu_openmp -- -DN=200003 %}

// Sums of reals that are rounded have the same bits on any number of threads.
// RUN: offloadcc -O2 -DROUNDED -DN=200003 --offload-targets=cpu_openmp %s -o %t
// RUN: env OMP_NUM_THREADS=1 %t > %t.one
// RUN: env OMP_NUM_THREADS=2 %t | diff %t.one -
// RUN: env OMP_NUM_THREADS=3 %t | diff %t.one -
#include "Inputs/digest.h"
#include <math.h>
#include <stdbool.h>
#include <stdlib.h>

enum { Bins = N / 9, Sparse = 100 * N };
static int bin[N];
static unsigned value[N];
static double real[N];

GPUKERN void operators(int n, unsigned (*to)[Bins]) {
  unsigned *sum = to[0], *less = to[1], *product = to[2], *all = to[3], *any = to[4], *odd = to[5];
  VECTORIZE_OVER(i, n);
    sum[bin[i]] += value[i];
    less[bin[i]] -= value[i];
  END_VECTORIZE;
  VECTORIZE_OVER(i, n);
    product[bin[i]] *= value[i] | 1;
    all[bin[i]] &= ~(1u << value[i] % 32);
  END_VECTORIZE;
  VECTORIZE_OVER(i, n);
    any[bin[i]] |= 1u << value[i] % 32;
    odd[bin[i]] ^= value[i];
  END_VECTORIZE;
}

GPUKERN void extremes(int n, int *least, long *most, float *lowest, double *highest) {
  VECTORIZE_OVER(i, n);
    const int k = bin[i], each = value[i];
    least[k] = each < least[k] ? each : least[k];
    if (each > most[k])
      most[k] = each;
    lowest[k] = fminf(lowest[k], each);
    highest[k] = fmax(highest[k], each);
  END_VECTORIZE;
}

// These wrap around, and share a word with their neighbours.
GPUKERN void narrow(int n, unsigned char *RESTRICT bytes, short *RESTRICT halves,
                    signed char *RESTRICT peaks, bool *RESTRICT seen) {
  VECTORIZE_OVER(i, n);
    const int k = bin[i];
    const signed char each = value[i];
    bytes[k] += value[i];
    halves[k] -= value[i] % 30000;
    if (each > peaks[k])
      peaks[k] = each;
    seen[k] |= each > 100;
  END_VECTORIZE;
}

GPUKERN void deposit(int n, const int *at, float *singles, double *doubles) {
  VECTORIZE_OVER(i, n);
    singles[at[i]] += real[i];
    doubles[at[i]] += real[i] / 4;
    doubles[at[i] + 1] += real[i] * 0.75;
  END_VECTORIZE;
}

typedef struct {
  int up, kept, down;
  float most;
} Votes;
GPUKERN void members(int n, Votes *votes) {
  VECTORIZE_OVER(i, n);
    if (value[i] % 3)
      votes[bin[i]].up++;
    else
      votes[bin[i]].down += 2;
    votes[bin[i]].most = fmaxf(votes[bin[i]].most, value[i] % 1000);
  END_VECTORIZE;
}

GPUKERN void count(int n, const int *at, int *counts) {
  VECTORIZE_OVER(i, n);
    counts[at[i]]++;
  END_VECTORIZE;
}

GPUKERN void assemble(int n, const int *nodes, double *one, double *other) {
  VECTORIZE_OVER(i, n);
    for (int k = 0; k < 2; k++) {
      one[nodes[i + k]] += real[i];
      other[nodes[i + k]] += real[i] * k;
    }
  END_VECTORIZE;
}

GPUKERN void columns(int n, int width, unsigned *sums) {
  VECTORIZE_OVER(i, n - width);
    for (int k = 0; k < width; k++)
      sums[k] += value[i + k] >> k;
  END_VECTORIZE;
  VECTORIZE_OVER(i, n);
    for (int k = 0; k < width; k++)
      if (value[i] % 400 > 90 * k)
        sums[k]++;
  END_VECTORIZE;
  VECTORIZE_OVER(i, n - width);
    for (int k = 0; k < width; k++)
      sums[bin[i] / width * width + k] += value[i + k];
  END_VECTORIZE;
}

GPUKERN void also_atomic(int n, double *sum) {
  VECTORIZE_OVER(i, n);
    *sum += value[i] % 1000;
    atomicAdd(sum, 1.0);
  END_VECTORIZE;
}

// The wider its rows lie apart, the fewer parts it has.
GPUKERN void rows(int n, int width, int spread, double *table) {
  VECTORIZE_OVER(i, n);
    for (int k = 0; k < width; k++)
      table[mixed(i) % spread * width + k] += real[i] * k;
  END_VECTORIZE;
}

int main(void) {
  FILL(bin, mixed(i) % Bins);
  FILL(value, mixed(N + i));
#ifdef ROUNDED
  FILL(real, 1.0 / (1 + value[i] % 1000));
#else
  FILL(real, value[i] % 1000);
#endif

  double *table = calloc(N, 3 * sizeof *table);
  for (int spread = N; spread > 0; spread /= 7)
    rows(N, 3, spread, table);
  show("table", table, N * 3 * sizeof *table);
  free(table);

  static unsigned tables[6][Bins];
  for (int k = 0; k < 6; k++)
    FILL(tables[k], mixed(i + k));
  AFTER(operators(N, tables), tables);
  AFTER(columns(N, 5, tables[0]), tables);

  static int least[Bins], at[N], counts[Sparse];
  static long most[Bins];
  static float singles[Sparse];
  static double doubles[Sparse + 1];
  extremes(N, least, most, singles, doubles);
  SHOW(least), SHOW(most), show("lowest", singles, 4 * Bins), show("highest", doubles, 8 * Bins);

  static unsigned char bytes[Bins];
  static short halves[Bins];
  static signed char peaks[Bins];
  static bool seen[Bins];
  FILL(peaks, -128);
  narrow(N, bytes, halves, peaks, seen);
  SHOW(bytes), SHOW(halves), SHOW(peaks), SHOW(seen);

  double sum = 1;
  AFTER(also_atomic(N, &sum), sum);

  static Votes votes[Bins];
  FILL(votes, ((Votes){1, i, -1, 500}));
  AFTER(members(N, votes), votes);

  // Untouched elements keep the sign of their zero.
  FILL(singles, -0.f);
  FILL(doubles, i % 2 ? -0. : 0.);
  deposit(N, bin, singles, doubles);
  // These lie too far apart for a part to have a copy of all that is between them.
  FILL(at, mixed(bin[i]) % Sparse);
  deposit(N, at, singles, doubles);
  SHOW(singles), SHOW(doubles);
  count(N, at, counts);

  // Negative indices that rise, and then fall, so that copies grow at each end.
  FILL(at, i / 2 - N);
  count(N, at, counts + N);
  FILL(at, -3 * i);
  count(N, at, counts + 3 * N);
  count(0, 0, 0);
  SHOW(counts);

  // Indices that mostly rise let parts update in place, unless two arrays overlap.
  for (int far = 3; far < 1000; far *= 16) {
    FILL(at, i % 2 && mixed(i) % far == 0 ? (int)(mixed(i) % N) : 2 * i + (int)(mixed(i) % 64));
    count(N, at, counts);
    assemble(N - 1, at, doubles, doubles + 3 * N);
    assemble(N - 1, at, doubles, doubles + N / 2);
  }
  SHOW(counts), SHOW(doubles);

  // A heap block has a known size, but a pointer into it may reach back.
  int *heap = calloc(Bins, sizeof *heap);
  count(N, bin, heap);
  FILL(at, bin[i] - 8);
  count(N, at, heap + 8);
  show("heap", heap, Bins * sizeof *heap);
  free(heap);
}
