// RUN: %check-targets %s

// One iteration shares nothing with another, so it may write what it likes.
#include "Inputs/results.h"

enum class Side : bool { Left, Right };
static long total, out[24];

GPUKERN void once(long *first) {
  long steps = 0;
  VECTORIZE_OVER(i, 1);
    for (int k = 0; k < 5; k++)
      total += ++steps;
  END_VECTORIZE;
  VECTORIZE_OVER(i, 24);
    if (i == 0)
      first[0] = steps;
    Side side = Side(i & 1);
    switch (side) {
    case Side::Left: out[i] = 10; break;
    case Side::Right: out[i] = 20;
    }
    out[i] += side > Side::Left;
  END_VECTORIZE;
}

int main() {
  long first = 0;
  once(&first);
  printf("%ld %ld\n", total, first);
  PRINT_INTEGERS(out, 24);
}
