// RUN: %check-targets %s --gcc --nvcc

// The comment spelling of the annotations.
#include <stdio.h>

/*gpufun*/ int collatz_steps(long n) {
  int steps = 0;
  for (; n != 1; steps++)
    n = n % 2 ? 3 * n + 1 : n / 2;
  return steps;
}

/*gpukern*/ void count(const int n, /*gpuglmem*/ int * /*restrict*/ steps) {
  //vectorize_over ii n
    steps[ii] = collatz_steps(ii + 1);
  //end_vectorize
}

static int steps[1001];

int main(void) {
  steps[1000] = -1;
  count(1000, steps);
  int best = 0;
  for (int i = 1; i < 1000; i++)
    if (steps[i] > steps[best])
      best = i;
  printf("%d takes %d steps; guard %d; \"/*gpufun*/\" in a string stays\n", best + 1, steps[best], steps[1000]);
}
