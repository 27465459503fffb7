// Memory that the CPU can read and process_vm_readv cannot, as with a device's mapped buffer. A named device may refuse.
// RUN: %check-targets %s
#include <liboffload>
#include <stdio.h>
#include <sys/mman.h>
GPUKERN void twice(int n, const double *x, double *y) {
  VECTORIZE_OVER(i, n);
    y[i] = 2 * x[i];
  END_VECTORIZE;
}
int main(void) {
  double *x = mmap(0, 4096, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), y[3];
  x[0] = 1, x[1] = 2, x[2] = 3;
  twice(3, x, y);
  printf("%g %g %g\n", y[0], y[1], y[2]);
}
