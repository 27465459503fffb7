#include <stdint.h>
#include <stdio.h>

void scale(int64_t n, double *x);

int main(void) {
  double x[] = {1, 2, 3};
  scale(3, x);
  printf("scaled %g %g %g\n", x[0], x[1], x[2]);
}
