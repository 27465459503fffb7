// With traps enabled, an iteration raises what it would raise sequentially, and no more.
// RUN: %check-targets --targets cpu_serial,cpu_openmp --expected %S/Inputs/traps.expected %s
// RUN: %check-targets --targets cpu_serial,cpu_openmp --expected %S/Inputs/traps.expected %s -- -march=x86-64 -O3
#define _GNU_SOURCE
#include <fenv.h>
#include <liboffload>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

enum { N = 100000 };
static double x[N], y[N];
static int whole[N];

GPUKERN double guarded(void) {
  double total = 0;
  VECTORIZE_OVER(i, N);
    const double v = x[i];
    y[i] = !isfinite(v) || isless(v, 0) ? 0 : v > 1e100 ? 1 : v * v + (v != 0 ? 1 / v : 0);
    if (isgreater(v, 0))
      y[i] += v < 10 ? sqrt(v) + floor(log(v)) : 0;
    whole[i] = isless(fabs(v), 1e9) ? (int)v : -1;
    for (double z = isnormal(v) ? fabs(v) + 1 : 1e11; z < 1e10; z *= z)
      whole[i]++;
    total += y[i];
  END_VECTORIZE;
  return total;
}

GPUKERN void unguarded(int from) {
  VECTORIZE_OVER(i, N);
    y[i] = 1.0 / (i - from);
  END_VECTORIZE;
}

static void trapped(int number) {
  write(1, "trapped\n", 8);
  _exit(0);
}

int main(void) {
  const double values[] = {0, 4, -1, 1e300, NAN, INFINITY, 1, -0.0};
  for (int i = 0; i < N; i++)
    x[i] = values[i % 8];
  feenableexcept(FE_DIVBYZERO | FE_INVALID | FE_OVERFLOW);
  printf("%g", guarded());
  for (int i = 0; i < 8; i++)
    printf(" %d", whole[i]);
  printf("\n");
  fflush(stdout);
  signal(SIGFPE, trapped);
  unguarded(N - 7);
}
