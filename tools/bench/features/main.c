/* Prints for each feature its name, the best seconds for a call, and a checksum. */
#include "kernels.c"
#include <liboffload>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static void asynchronous(int64_t n, const double *x, double *y, double *out) {
#ifdef __OFFLOADCC__
  offloadThread_t job = __offload(n, x, y)
#endif
  {
    VECTORIZE_OVER(i, n);
      y[i] = 2 * x[i] + 1;
    END_VECTORIZE;
  };
#ifdef __OFFLOADCC__
  offloadThreadJoin(job);
#endif
}

static double now(void) {
  struct timespec t;
  clock_gettime(CLOCK_MONOTONIC, &t);
  return t.tv_sec + 1e-9 * t.tv_nsec;
}

enum { BINS = 64 };
typedef void Kernel(int64_t, const double *, double *, double *);

static void measure(const char *name, Kernel *volatile kernel, int64_t n) {
  double *x = (double *)malloc(n * sizeof *x), *y = (double *)calloc(n, sizeof *y);
  double *out = (double *)calloc(BINS, sizeof *out), checksum = 0, best = 1e9;
  srand48(1);
  for (int64_t i = 0; i < n; i++)
    x[i] = drand48();
  kernel(n, x, y, out);
  for (int64_t i = 0; i < n; i++)
    checksum += y[i];
  for (int k = 0; k < BINS; k++)
    checksum += (k + 1) * out[k];
  int calls = n < 10000 ? 200 : 1;
  for (int round = 0; round < 5; round++) {
    double start = now();
    for (int call = 0; call < calls; call++)
      kernel(n, x, y, out);
    best = fmin(best, (now() - start) / calls);
  }
  printf("%s\t%.6g\t%.12g\n", name, best, checksum);
  free(x), free(y), free(out);
}

int main(int count, char **arguments) {
#define MEASURE(name) measure(#name, name, atol(arguments[1]))
  MEASURE(reduction);
  MEASURE(indirect_call);
  MEASURE(complex_numbers);
  MEASURE(other_file);
  MEASURE(atomic_sum);
  MEASURE(atomic_histogram);
  MEASURE(asynchronous);
}
