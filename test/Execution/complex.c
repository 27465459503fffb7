// RUN: %check-targets %s

// Complex arithmetic. Parts are small integers and divisors powers of two, so all is exact.
#include "Inputs/results.h"
#include <complex.h>

enum { N = 25 };
static double out[N][16];

typedef struct { char tag; float complex value; } Tagged;

static double complex square_plus(double complex z, double complex c) { return z * z + c; }

// Adding zero hides the sign of a zero, which depends on how a product is computed.
static double *put(double *r, double complex z) {
  r[0] = creal(z) + 0.0;
  r[1] = cimag(z) + 0.0;
  return r + 2;
}

GPUKERN void compute(double complex *values, Tagged *tagged, double complex shift) {
  VECTORIZE_OVER(i, N);
    const double complex z = values[i];
    float complex narrow = z;
    double *r = out[i];
    r = put(r, square_plus(z, shift));
    r = put(r, -z + 2 * conj(z) - 0.5);
    r = put(r, z / (2 + 2 * I) + z / 4);
    narrow *= 1 - 2 * I;
    narrow += i;
    __imag__ narrow += 1;
    r = put(r, narrow);
    r = put(r, i % 2 ? z : 3);
    r = put(r, 8 / (1 + I) * ~narrow);
    *r++ = (z == shift) + 2 * (z != 0) + 4 * !z + 8 * (z && i);
    *r++ = (double)z + (int)narrow;
    *r++ = __real__ z * crealf(narrow) - cimagf(narrow);
    *r++ = round(cabs((3 + 4 * I) * i));
    values[i] *= I;
    tagged[i].value -= narrow;
  END_VECTORIZE;
}

int main(void) {
  double complex values[N];
  Tagged tagged[N];
  for (int i = 0; i < N; i++) {
    values[i] = i % 5 - 2 + (i / 5 - 2) * I;
    tagged[i] = (Tagged){'a' + i, i + I};
  }
  compute(values, tagged, 1 - 2 * I);
  PRINT_REAL_TABLE(out);
  for (int i = 0; i < N; i++)
    printf("%g %g, %c %g %g\n", creal(values[i]) + 0.0, cimag(values[i]) + 0.0, tagged[i].tag,
           crealf(tagged[i].value), cimagf(tagged[i].value));
}
