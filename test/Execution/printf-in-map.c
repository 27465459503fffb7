// RUN: %check-targets %s --any-order

// Each iteration that reaches a printf prints once. The order is free.
#include "Inputs/results.h"

int main(void) {
  int scale = 3;
  VECTORIZE_OVER(i, 37);
    if (i % 3 == 1)
      printf("iteration %ld has %.2f\n", i, i * 0.25 * scale);
    for (int k = 0; k < i % 4; k++)
      printf("iteration %ld, pass %d\n", i, k);
    // No argument differs between the lanes of a vector.
    if (i > 30)
      printf("scale %d\n", scale);
  END_VECTORIZE;
}
