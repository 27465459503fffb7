// RUN: %check-targets %s --targets cpu_serial,cpu_openmp --some-in-order --gcc \
// RUN:   -- --offload-simd-macro=EACH
// RUN: offloadcc -Rpass=offload --offload-simd-macro=EACH --emit-source=cpu_openmp %s -o %t.c 2>&1 \
// RUN:   | FileCheck %s

// A loop whose dependences lie behind settings runs in lanes while those are off, and else in order.
#include "Inputs/results.h"
#include "xobjects/headers/atomicadd.h"
#include <math.h>

enum { N = 43 };
#define EACH(k) for (int k = 0; k < n; k++)

typedef struct { unsigned used, room; int entries[20]; } Log;
typedef struct { int compounds; } Options;

static void note(Log *log, int value) {
  if (!log || log->used >= log->room)
    return;
  log->entries[atomicAdd(&log->used, 1)] = value;
}

static int halve(int value, Log *log) {
  for (; value % 2 == 0; value /= 2)
    note(log, value);
  return value;
}

GPUKERN void logs(int n, int *values, Log *log) {
  // CHECK-DAG: simd-settings.c:[[@LINE+2]]:3: remark: tests on each call that no iteration comes to the store at {{.*}}simd-settings.c:20
  // CHECK-DAG: simd-settings.c:[[@LINE+1]]:3: remark: loop is vectorised
  EACH(k)
    values[k] = halve(halve(values[k], log) + 5, log);
}

// Two settings, of which one lies behind a pointer that may be null.
GPUKERN void scales(int n, long *values, const Options *options, int follows) {
  long factor = 3;
  // CHECK-DAG: simd-settings.c:[[@LINE+1]]:3: remark: loop is vectorised
  EACH(k) {
    if (options && options->compounds)
      factor = (factor * 5 + values[k]) % 7;
    if (!follows)
      values[k] *= factor;
    else if (k > 0)
      values[k] += values[values[k] % k];
  }
}

// The loop may turn its own setting on.
GPUKERN void switches(int n, int *values, const int *mode) {
  int previous = 1;
  // CHECK-DAG: simd-settings.c:[[@LINE+1]]:3: remark: loop is vectorised
  EACH(k) {
    if (*mode)
      previous = (3 * previous + values[k]) % 11;
    values[k] += previous;
  }
}

GPUKERN void always(int n, int *values, int mode) {
  int previous = 1;
  // CHECK-DAG: simd-settings.c:[[@LINE+1]]:3: remark: loop is not vectorised
  EACH(k) {
    if (mode)
      previous = (3 * previous + values[k]) % 11;
    else
      previous = (5 * previous + values[k]) % 13;
    values[k] += previous;
  }
}

// Lanes that wait leave their elements as they were.
typedef struct { double *x; unsigned *seed; long index; } Walker;
typedef Walker Walker __attribute__((annotate("offloadcc.separate_arrays")));

static unsigned draw(Walker *w) {
  return (w->seed[w->index] = w->seed[w->index] * 1664525 + 1013904223) >> 28;
}

GPUKERN void walks(long n, double *x, unsigned *seed) {
  Walker all = {x, seed};
  // CHECK-DAG: simd-settings.c:[[@LINE+1]]:3: remark: loop is vectorised
  EACH(k) {
    Walker one = all;
    one.index = k;
    while (draw(&one) < 9)
      one.x[one.index] += rint(100 * pow(draw(&one) + 1, 0.3) + 10 * log(k + 2));
  }
}

int main(void) {
  static int values[N];
  static long wide[N];
  static Log kept = {0, 20};
  for (int logged = 0; logged < 2; logged++) {
    for (int k = 0; k < N; k++)
      values[k] = 3 * k + 1;
    logs(N, values, logged ? &kept : 0);
    PRINT_INTEGERS(values, N);
  }
  PRINT_INTEGERS(kept.entries, 20);

  static Options off = {0}, on = {1};
  for (int run = 0; run < 6; run++) {
    for (int k = 0; k < N; k++)
      wide[k] = k + 2;
    scales(N, wide, run % 3 == 0 ? 0 : run % 3 == 1 ? &off : &on, run / 3);
    PRINT_INTEGERS(wide, N);
  }

  static int mode;
  for (int run = 0; run < 4; run++) {
    for (int k = 0; k < N; k++)
      values[k] = k - 3;
    if (run < 2)
      switches(N, values, run ? values + 3 : &mode);
    else
      always(N, values, run % 2);
    PRINT_INTEGERS(values, N);
  }

  static double x[N];
  static unsigned seeds[N];
  for (int k = 0; k < N; k++)
    seeds[k] = 2654435761u * k;
  walks(N, x, seeds);
  PRINT_INTEGERS(x, N);
  PRINT_INTEGERS(seeds, N);
}
