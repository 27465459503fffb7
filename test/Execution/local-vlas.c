// RUN: %check-targets %s

// Variable-length arrays that are declared on the device.
#include "Inputs/results.h"

enum { N = 19 };
static long out[N][3], serial;

static long binomial(int n, int k) {
  long triangle[n + 1][n + 1];
  for (int row = 0; row <= n; row++)
    for (int at = 0; at <= row; at++)
      triangle[row][at] =
          at == 0 || at == row ? 1 : triangle[row - 1][at - 1] + triangle[row - 1][at];
  return triangle[n][k];
}

int main(void) {
  VECTORIZE_OVER(i, N);
    int size = i + 1;
    short squares[size++];
    for (int k = 0; k < COUNT_OF(squares); k++)
      squares[k] = k * k;
    out[i][0] = squares[i / 2] + 1000 * size;
    out[i][1] = sizeof squares;
    out[i][2] = binomial(i, i / 2);
  END_VECTORIZE;

  // The stack would overflow if a pass did not release its array.
  int size = 100000;
  __blockingoffload {
    for (int pass = 0; pass < 1000; pass++) {
      volatile char scratch[size + pass];
      scratch[pass] = pass % 100;
      serial += scratch[pass];
    }
  };
  PRINT_TABLE(out);
  printf("%ld\n", serial);
}
