// RUN: %check-targets %s
// A product that stays near one in order, while the product of every second factor overflows.
#include <liboffload>
#include <stdio.h>
int main(void) {
  static double x[100000];
  double product = 1;
  for (int i = 0; i < 100000; i++) x[i] = i % 2 ? 0.125 : 8;
  VECTORIZE_OVER(i, 100000);
    product *= x[i];
  END_VECTORIZE;
  printf("%g\n", product);
}
