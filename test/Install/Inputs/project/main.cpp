#include <cstdio>
#include <liboffload>

GPUKERN void scale(int64_t n, double *x);
GPUKERN void increment(int64_t n, double *x);
const char *describe();

int main() {
  double x[] = {1, 2, 3};
  increment(3, x);
  scale(3, x);
  std::printf("%s: %g %g %g\n", describe(), x[0], x[1], x[2]);
}
