// RUN: %check-targets %s

// A block sees the host's scalars however the host comes to read or reach them.
#include "Inputs/results.h"

static void split(long value, long *tens, long *ones) {
  *tens = value / 10;
  *ones = value % 10;
}

int main() {
  int guarded = 0;
  __blockingoffload { guarded = 7; };
#ifdef XO_CONTEXT_CPU
  printf("%d\n", guarded);
#endif

  int x = 0, seen = 0;
  int &alias = ++x;
  __blockingoffload {
    alias = 5;
    seen = x;
  };
  printf("%d\n", seen);

  // These two are private to each iteration, although a call writes them.
  long tens, ones, sums[40];
  VECTORIZE_OVER(i, 40);
    split(i, &tens, &ones);
    sums[i] = tens + ones;
  END_VECTORIZE;
  PRINT_INTEGERS(sums, 40);
}
