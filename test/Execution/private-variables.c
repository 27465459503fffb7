// RUN: %check-targets %s

// A variable declared outside a map is private if each iteration writes it before reading it.
#include "Inputs/results.h"

enum { N = 150 };
static long out[N][3];

typedef struct { long quotient, remainder; } Division;

static void divide(long value, long divisor, long *quotient, long *remainder) {
  *quotient = value / divisor;
  *remainder = value % divisor;
}

GPUKERN void old_style(int divisor) {
  int k;
  long sum, chosen, quotient, remainder;
  Division division;
  long *row;
  VECTORIZE_OVER(i, N);
    row = out[i];
    sum = 0;
    for (k = 0; k < i % 9; k++)
      sum += k * i;
    if (i % 2)
      chosen = sum;
    else
      chosen = -k;
    row[0] = chosen;

    divide(i, divisor, &quotient, &remainder);
    division = (Division){quotient, remainder};
    row[1] = division.quotient * 100 + division.remainder;
  END_VECTORIZE;

  // The same variables serve a second map.
  VECTORIZE_OVER(i, N);
    sum = out[i][0];
    for (k = 0; k < 2; k++)
      sum += out[i][1];
    out[i][2] = sum;
  END_VECTORIZE;
}

int main(void) {
  old_style(7);
  PRINT_TABLE(out);
}
