#include <stdio.h>

double smooth(const double *x);

int main(void) {
  double x[] = {1, 2, 6}, mean;
  __blockingoffload { mean = smooth(x); };
  printf("smoothed %g\n", mean);
}
