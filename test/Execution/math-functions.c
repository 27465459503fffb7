// RUN: %check-targets %s

// The inexact functions of math.h, in double and float, against the host's library.
#include "Inputs/results.h"
#include <float.h>

enum { N = 53 };

// 0 < x < 1 and 1 < y < 7.
#define CALLS(X)                                                               \
  X(sin, y) X(cos, y) X(tan, x) X(asin, x) X(acos, x) X(atan, y) X(atan2, -x, y - 4)               \
  X(sinh, y) X(cosh, y) X(tanh, x) X(asinh, y) X(acosh, y) X(atanh, x)         \
  X(exp, -y) X(exp2, y) X(expm1, x) X(log, y) X(log2, x) X(log10, y) X(log1p, x)                   \
  X(pow, y, x) X(pow, -y, 3) X(pow, y, (int)i % 5) X(cbrt, -y) X(hypot, x, y)  \
  X(erf, x) X(erfc, y) X(tgamma, y) X(lgamma, y + 2)

#define NAME(function, ...) #function "(" #__VA_ARGS__ ")",
#define IN_DOUBLE(function, ...) *r++ = function(__VA_ARGS__);
#define IN_FLOAT(function, ...) *r++ = function##f(__VA_ARGS__);

static const char *const names[] = {CALLS(NAME)};
enum { Calls = COUNT_OF(names) };

static void in_double(double *r, long i) {
  const double x = (i + 1) / 64.0, y = 1.125 + i * 0.109375;
  CALLS(IN_DOUBLE)
}

static void in_float(float *r, long i) {
  const float x = (i + 1) / 64.0f, y = 1.125f + i * 0.109375f;
  CALLS(IN_FLOAT)
}

// OpenCL allows 16 ulp for the least accurate of these functions.
static int is_close(double actual, double expected, double epsilon) {
  return fabs(actual - expected) <= 16 * epsilon * fabs(expected);
}

static double doubles[N][Calls];
static float floats[N][Calls];

int main(void) {
  VECTORIZE_OVER(i, N);
    in_double(doubles[i], i);
    in_float(floats[i], i);
  END_VECTORIZE;

  for (int call = 0; call < Calls; call++) {
    int close_doubles = 0, close_floats = 0;
    for (int i = 0; i < N; i++) {
      double host_doubles[Calls];
      float host_floats[Calls];
      in_double(host_doubles, i);
      in_float(host_floats, i);
      close_doubles += is_close(doubles[i][call], host_doubles[call], DBL_EPSILON);
      close_floats += is_close(floats[i][call], host_floats[call], FLT_EPSILON);
    }
    printf("%s: %d doubles and %d floats are close\n", names[call], close_doubles, close_floats);
  }
}
