// RUN: %check-targets %s --gcc

// The code between maps runs once, in order, and its control flow may depend on their results.
#include "Inputs/results.h"

enum { N = 31 };

GPUKERN void relax(long *a, long *b, int limit, int *log) {
  int steps = 0;
  long weights[3] = {1, 2, 1};
  long *from = a, *to = b;
  log[0]++;
  while (from[N / 2] < 5000) {
    if (steps == limit)
      return;
    VECTORIZE_OVER(i, N - 2);
      to[i + 1] = weights[0] * from[i] + weights[1] * from[i + 1] + weights[2] * from[i + 2];
    END_VECTORIZE;
    to[0] = to[N - 2];
    weights[steps % 3]++;
    long *held = from;
    from = to;
    to = held;
    log[1] = ++steps;
  }

  switch (steps % 2) {
  case 0:
    VECTORIZE_OVER(i, N);
      b[i] = -a[N - 1 - i];
    END_VECTORIZE;
    break;
  default:
    VECTORIZE_OVER(i, N);
      a[i] = -b[N - 1 - i];
    END_VECTORIZE;
  }
  log[2]++;
}

// One map fills an array of the block, and the next reads it at other places.
GPUKERN void through_the_frame(long *values, int *count) {
  long scratch[N];
  VECTORIZE_OVER(i, N);
    scratch[i] = values[i] % 100 + i;
  END_VECTORIZE;
  for (int k = 1; k < N; k++)
    scratch[k] += scratch[k - 1];
  for (int pass = 0; pass < 5; pass++) {
    if (pass == 1)
      continue;
    if (pass == 3)
      break;
    // The count is evaluated once.
    VECTORIZE_OVER(i, (*count)--);
      values[i] = scratch[N - 1 - i] + pass;
    END_VECTORIZE;
  }
  VECTORIZE_OVER(i, -*count);
    values[i] = 0;
  END_VECTORIZE;
}

int main(void) {
  const int limits[] = {0, 2, 100};
  for (int run = 0; run < 3; run++) {
    long a[N], b[N] = {0};
    int log[3] = {0}, count = 20;
    for (int i = 0; i < N; i++)
      a[i] = i % 4;
    relax(a, b, limits[run], log);
    PRINT_INTEGERS(a, N);
    PRINT_INTEGERS(b, N);
    PRINT_INTEGERS(log, 3);
    through_the_frame(a, &count);
    PRINT_INTEGERS(a, N);
    printf("%d\n", count);
  }
}
