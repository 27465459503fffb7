// RUN: %check-targets %s --gcc --nvcc

// Helpers without GPUGLMEM take global, private and constant data alike.
#include "xobjects/headers/common.h"
#include <stdint.h>
#include <stdio.h>

typedef struct { const double *coefficients; int order; } Polynomial;

GPUFUN double evaluate(const Polynomial *p, double x) {
  double sum = 0;
  for (int k = p->order; k >= 0; k--)
    sum = sum * x + p->coefficients[k];
  return sum;
}

GPUFUN void add(double *to, const double *from) { *to += *from; }

GPUKERN void apply(GPUGLMEM const double *RESTRICT field, GPUGLMEM double *RESTRICT y, int64_t n) {
  static const double fixed[3] = {1, 0, 2};
  VECTORIZE_OVER(i, n);
    const double own[2] = {(double)(i % 7), 1};
    Polynomial a = {field, 3}, b = {own, 1}, c = {fixed, 2};
    double x = (double)(i % 5), value = evaluate(&a, x) + evaluate(&b, x) + evaluate(&c, x);
    add(&value, &y[i]);
    add(&y[i], &value);
  END_VECTORIZE;
}

enum { Count = 10007 };
static double field[4] = {1, -2, 3, 0.5}, y[Count + 1];

int main(void) {
  for (int i = 0; i <= Count; i++)
    y[i] = i % 3;
  apply(field, y, 0);
  apply(field, y, Count);
  double sum = 0;
  for (int i = 0; i < Count; i++)
    sum += y[i];
  printf("%.1f, past the end %.1f\n", sum, y[Count]);
}
