// RUN: %check-targets %s
// The usual MAX macro meets a NaN, which the next value replaces.
#include <liboffload>
#include <stdio.h>
#define MAX(a, b) ((a) > (b) ? (a) : (b))
int main(void) {
  static double x[1000];
  double largest = 0;
  for (int i = 0; i < 1000; i++) x[i] = i == 10 ? NAN : i;
  VECTORIZE_OVER(i, 1000);
    largest = MAX(largest, x[i]);
  END_VECTORIZE;
  printf("%g\n", largest);
}
