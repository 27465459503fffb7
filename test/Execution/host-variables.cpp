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

  // So is this array, inside a block that runs several times.
  long digits[2];
  for (int turn = 0; turn < 2; turn++)
    __blockingoffload {
      VECTORIZE_OVER(i, 40);
        split(sums[i] + i, &digits[0], &digits[1]);
        sums[i] = digits[0] * digits[1];
      END_VECTORIZE;
    };
  PRINT_INTEGERS(sums, 40);

  // These are not: one outlives each run of its map, and one is pointed to.
  long previous, target, *pointers[40];
  for (int turn = 0; turn < 3; turn++) {
    VECTORIZE_OVER(i, 1);
      split(turn ? previous + 25 : 3, &sums[turn], &previous);
    END_VECTORIZE;
  }
  VECTORIZE_OVER(i, 40);
    pointers[i] = &target;
  END_VECTORIZE;
  *pointers[0] = 9;
  printf("%ld %ld %ld\n", sums[1], sums[2], *pointers[39]);
}
