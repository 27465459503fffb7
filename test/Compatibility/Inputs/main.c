#include <stdint.h>
#include <stdio.h>

void scale(int64_t n, double *x);

int main(void) {
  static double x[4] = {1, 2, 3, 4};
  scale(4, x);
  printf("last %g\n", x[3]);
}
