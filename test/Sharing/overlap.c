// RUN: %check-targets %s --some-in-order
// One kernel, called with arrays that are apart, the same, and overlapping. Some calls run in order.
#include <liboffload>
#include <stdio.h>
GPUKERN void step(int n, const int *from, int *to) {
  VECTORIZE_OVER(i, n);
    to[i] = from[i] + 1;
  END_VECTORIZE;
}
int a[5001], b[5000];
int main(void) {
  step(5000, a, b);
  step(5000, b, b);
  step(5000, a, a + 1);
  printf("%d %d\n", b[4999], a[5000]);
}
