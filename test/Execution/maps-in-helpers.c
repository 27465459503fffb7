// RUN: %check-targets %s

// A map in a helper runs wherever it is reached: from a kernel, a block, the host or another map.
#include "Inputs/results.h"

enum { N = 18 };

static long scale(long *values, int count, int factor) {
  const int offset = factor + 1;
  if (factor == 0)
    return -1;
  VECTORIZE_OVER(i, count);
    values[i] = values[i] * factor + offset + i;
  END_VECTORIZE;
  return values[count - 1];
}

static long scale_halves(long *values) {
  const long first = scale(values, N / 2, 2);
  return first + scale(values + N / 2, N / 2, first % 3);
}

GPUKERN void from_kernel(long *values, long *results) {
  long own[4] = {1, 2, 3, 4};
  results[0] = scale_halves(values);
  results[1] = scale(own, 4, 5) + own[0];
  results[2] = scale(values, N, 0);
  for (results[3] = 0; scale(own, 2, 2) < 200;)
    results[3]++;
}

static long values[N], results[6], grid[7][5];

int main(void) {
  from_kernel(values, results);
  PRINT_INTEGERS(values, N);
  results[4] = scale_halves(values);
  PRINT_INTEGERS(values, N);
  __blockingoffload { results[5] = scale(values + 1, 3, -1); };
  PRINT_INTEGERS(values, N);
  PRINT_INTEGERS(results, 6);

  VECTORIZE_OVER(row, 7);
    long own[2] = {row, 1};
    grid[row][0] = scale(own, 2, 3) + own[0];
    scale(grid[row], 1 + row % 5, row % 3);
  END_VECTORIZE;
  PRINT_TABLE(grid);
}
