// RUN: %check-targets %s

// A blocking block reaches the enclosing function's variables in place.
#include "Inputs/results.h"

typedef struct { int low, high; } Range;

#define DOUBLE_ON_DEVICE(variable) __blockingoffload { (variable) *= 2; }

static int widen(Range range, int by) {
  __blockingoffload {
    range.low -= by;
    range.high += by++;
  }
  return range.high - range.low + by;
}

int main(void) {
  int count = 5, values[8] = {0}, *cursor = values;
  const double step = 1.5;
  char before = 'a', written = 'b', after = 'c';

  for (int round = 1; round <= 3; round++)
    __blockingoffload {
      // These jumps stay inside the block.
      for (int k = 0;; k++) {
        if (k == round)
          break;
        *cursor += count * step;
      }
      cursor++;
      count++;
      written++;
    };
  printf("%d %td %c%c%c\n", count, cursor - values, before, written, after);

  if (count > 100)
    __blockingoffload { count = 0; }
  else
    __blockingoffload {
      int count = 3;
      VECTORIZE_OVER(i, count);
        cursor[i] = values[i] + count;
      END_VECTORIZE;
    }
  PRINT_INTEGERS(values, 8);

  DOUBLE_ON_DEVICE(count);
  DOUBLE_ON_DEVICE(values[1]);
  __blockingoffload {};
  printf("%d %d %d\n", count, values[1], widen((Range){2, 9}, 4));
}
