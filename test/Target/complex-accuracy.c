// RUN: %check-targets --targets cpu_serial %s
// RUN: %check-targets --targets cpu_openmp %s -- --offload-math=exact -DEXACT

// Complex functions over the whole range of finite numbers, against the host's library. Exact math
// gives that library's bits, for infinities and NaNs too.
#include <complex.h>
#include <float.h>
#include <liboffload>
#include <stdio.h>

#define CALLS(X)                                                                                   \
  X(cexp(z)) X(clog(z)) X(csqrt(z)) X(csin(z)) X(ccos(z)) X(ctan(z)) X(csinh(z)) X(ccosh(z))       \
  X(casin(z)) X(cacos(z)) X(catan(z)) X(casinh(z)) X(cacosh(z)) X(catanh(z)) X(cproj(z))           \
  X(ctanh(z)) X(z / 2 / (3 + 2 * I)) X(z / z) X(z / __builtin_complex(1.0 / 0, -1.0 / 0))
#ifdef EXACT
#define MORE(X) X(cpow(z, 0.3 + I)) X((float complex)z / (0.3f + 7 * I)) X(csqrtl(z))
#else
#define MORE(X)
#endif
#define NAME(call) #call,
#define STORE(call) *result++ = call;

static const char *const names[] = {CALLS(NAME) MORE(NAME)};
static const double sizes[] = {0, 1e-311, 1e-9, 0.6, 0.8, 1, 3, 710.2, 800, DBL_MAX,
#ifdef EXACT
                               INFINITY, NAN
#endif
};
enum { Calls = sizeof names / sizeof *names, Values = 2 * sizeof sizes / sizeof *sizes, N = Values * Values };
static double complex inputs[N], results[N][Calls];

static void call_all(double complex *result, double complex z) { CALLS(STORE) MORE(STORE) }

// The error of a part counts against the larger of the finite parts.
static int agrees(double got, double want, double other) {
#ifndef EXACT
  const double size = fmax(fmax(fabs(want), isfinite(other) ? fabs(other) : 0), DBL_MIN);
  if (isfinite(want) && fabs(got - want) <= 8 * DBL_EPSILON * size)
    return 1;
#endif
  return got == want || (isnan(got) && isnan(want));
}

int main(void) {
  for (int i = 0; i < N; i++)
    inputs[i] = __builtin_complex(copysign(sizes[i / Values / 2], i / Values % 2 - 0.5),
                                  copysign(sizes[i % Values / 2], i % 2 - 0.5));
  VECTORIZE_OVER(i, N);
    call_all(results[i], inputs[i]);
  END_VECTORIZE;
  int agreeing = 0;
  for (int i = 0; i < N; i++) {
    double complex want[Calls];
    call_all(want, inputs[i]);
    for (int k = 0; k < Calls; k++) {
      const double complex got = results[i][k];
      if (agrees(creal(got), creal(want[k]), cimag(want[k])) &&
          agrees(cimag(got), cimag(want[k]), creal(want[k])))
        agreeing++;
      else
        printf("%s is %g %g for %g %g\n", names[k], creal(got), cimag(got), creal(inputs[i]), cimag(inputs[i]));
    }
  }
  printf("%d agree\n", agreeing);
}
