// An inner map of a few iterations is a loop on a CPU, and still takes part in the nest's reductions.
// RUN: %check-targets %s
#include <stdio.h>
#include <xobjects/headers/common.h>

GPUKERN void survey(int rows, const int *x, int *out) {
  int sum = 0, least = 1 << 30, where = -1, last = 0;
  VECTORIZE_OVER(row, rows);
    VECTORIZE_OVER(column, 3);
      int value = x[3 * row + column];
      sum += value;
      if (value < least)
        least = value, where = 3 * row + column;
      last = value;
    END_VECTORIZE;
  END_VECTORIZE;
  out[0] = sum, out[1] = least, out[2] = where, out[3] = last;
}

int main(void) {
  int x[3 * 101], out[4];
  for (int i = 0; i < 3 * 101; i++)
    x[i] = (i * 37 + 11) % 53;
  for (int rows = 1; rows <= 101; rows += 25) {
    survey(rows, x, out);
    printf("%d %d %d %d\n", out[0], out[1], out[2], out[3]);
  }
}
