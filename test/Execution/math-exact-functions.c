// RUN: %check-targets %s

// The functions of math.h whose results are exact or correctly rounded.
#include "Inputs/results.h"
#include <stdlib.h>

enum { N = 33 };
static double doubles[N][24], floats[N][24];
static long classes[N][3];

#define EXACT_CALLS(Type, f, row)                                              \
  {                                                                            \
    const Type x = (i - 16) * 0.75, y = i % 5 + 1.25;                          \
    double *r = row;                                                           \
    *r++ = sqrt##f(y + i);                                                     \
    *r++ = fabs##f(x);                                                         \
    *r++ = floor##f(x);                                                        \
    *r++ = ceil##f(x);                                                         \
    *r++ = trunc##f(x);                                                        \
    *r++ = round##f(x);                                                        \
    *r++ = rint##f(x);                                                         \
    *r++ = nearbyint##f(x);                                                    \
    *r++ = lround##f(x) + 100 * lrint##f(x);                                   \
    *r++ = fmod##f(x, y);                                                      \
    *r++ = remainder##f(x, y);                                                 \
    *r++ = fmin##f(x, y) + 100 * fmax##f(x, y);                                \
    *r++ = fmin##f(i % 2 ? NAN : x, y) + 100 * fmax##f(x, i % 3 ? NAN : y);    \
    *r++ = fdim##f(x, y);                                                      \
    *r++ = copysign##f(y, -x);                                                 \
    *r++ = fma##f(1 / y, y, -1);                                               \
    *r++ = ldexp##f(x, i - 10);                                                \
    *r++ = nextafter##f(y, x);                                                 \
    *r++ = ilogb##f(y) + logb##f(y * 8);                                       \
    int exponent;                                                              \
    *r++ = frexp##f(x, &exponent);                                             \
    *r++ = exponent;                                                           \
    Type whole;                                                                \
    *r++ = modf##f(y * i, &whole);                                             \
    *r++ = whole;                                                              \
  }

int main(void) {
  double specials[] = {0, -0.0, 1, -INFINITY, INFINITY, NAN, -2.5};
  VECTORIZE_OVER(i, N);
    EXACT_CALLS(double, , doubles[i])
    EXACT_CALLS(float, f, floats[i])
    // The second result goes straight to outer memory.
    modf(i * 0.4, &doubles[i][23]);

    const double x = specials[i % 7];
    classes[i][0] = !!isnan(x) + 2 * !!isinf(x) + 4 * !!isfinite(x) + 8 * !!signbit(x);
    classes[i][1] = !!isnan((float)x) + 2 * !!isnormal(x) + 4 * !!isgreater(x, 0.5);
    // OpenCL's abs returns an unsigned type, and C's does not.
    classes[i][2] = (abs((int)i - 16) - 8) / 2 + 100 * labs(5 - i);
  END_VECTORIZE;
  PRINT_REAL_TABLE(doubles);
  PRINT_REAL_TABLE(floats);
  PRINT_TABLE(classes);
}
