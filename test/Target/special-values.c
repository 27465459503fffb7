// RUN: %check-targets --targets cpu_openmp %s

// Zeros, infinities, NaNs, subnormal and huge numbers, in libmvec and in our own library.
#define _GNU_SOURCE
#include <float.h>
#include <liboffload>
#include <stdio.h>

#define CALLS(X)                                                                                   \
  X(acos(x)) X(acosh(x)) X(asin(x)) X(asinh(x)) X(atan(x)) X(atan2(x, y)) X(atanh(x)) X(cbrt(x))   \
  X(ceil(x)) X(cos(x)) X(cosh(x)) X(erf(x)) X(erfc(x)) X(exp(x)) X(exp10(x)) X(exp2(x))            \
  X(expm1(x)) X(floor(x)) X(hypot(x, y)) X(log(x)) X(log10(x)) X(log1p(x)) X(log2(x)) X(pow(x, y)) \
  X(rint(x)) X(round(x)) X(sin(x)) X(sinh(x)) X(tan(x)) X(tanh(x)) X(trunc(x)) X(frexp(x, &n))     \
  X(n) X(remquo(x, y, &n)) X(isfinite(x) && fabs(y) > 0 ? n % 8 : 0)
#define NAME(call) #call,
#define STORE(call) *result++ = call;

static const char *const names[] = {CALLS(NAME)};
static const double sizes[] = {0,   DBL_TRUE_MIN, DBL_MIN, 0x1.fffffffffffffp-2, 0.5,     1,        2.5, 3,
                               710, 745,          1e22,    0.6 * DBL_MAX,        DBL_MAX, INFINITY, NAN};
enum { Calls = sizeof names / sizeof *names, Values = 2 * sizeof sizes / sizeof *sizes, N = Values * Values };
static double xs[N], ys[N], results[N][Calls];

static void call_all(double *result, double x, double y) {
  int n;
  CALLS(STORE)
}

static int agrees(double got, double want) {
  return got == want ? signbit(got) == signbit(want)
         : isfinite(want) ? fabs(got - want) <= 4 * DBL_EPSILON * fmax(fabs(want), DBL_MIN)
                          : isnan(got) && isnan(want);
}

int main(void) {
  for (int i = 0; i < N; i++) {
    xs[i] = copysign(sizes[i / Values / 2], i / Values % 2 - 0.5);
    ys[i] = copysign(sizes[i % Values / 2], i % 2 - 0.5);
  }
  VECTORIZE_OVER(i, N);
    call_all(results[i], xs[i], ys[i]);
  END_VECTORIZE;
  int agreeing = 0;
  for (int i = 0; i < N; i++) {
    double want[Calls];
    call_all(want, xs[i], ys[i]);
    for (int k = 0; k < Calls; k++)
      if (agrees(results[i][k], want[k]))
        agreeing++;
      else
        printf("%s is %a for %a and %a\n", names[k], results[i][k], xs[i], ys[i]);
  }
  printf("%d agree\n", agreeing);
}
