// RUN: %check-targets %s
// Sums the columns of a table, leaving out its first and last row. Runs in parallel.
#include <liboffload>
#include <stdio.h>
GPUKERN void columns(int n, int m, const int *table, int *sum) {
  VECTORIZE_OVER(i, n);
    for (int k = 0; k < m; k++)
      if (i > 0 && i < n - 1)
        sum[k] += table[i * m + k];
  END_VECTORIZE;
}
int table[3000], sum[3];
int main(void) {
  for (int k = 0; k < 3000; k++) table[k] = 1 + k % 3;
  columns(1000, 3, table, sum);
  printf("%d %d %d\n", sum[0], sum[1], sum[2]);
}
