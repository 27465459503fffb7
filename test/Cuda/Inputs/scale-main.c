#include <stdint.h>
#include <stdio.h>

void scale(int64_t n, double factor, double *x);

int main(void) {
  double x[] = {1, 2, 3};
  scale(3, 2, x);
  printf("%g %g %g\n", x[0], x[1], x[2]);
}
