// RUN: %check-targets %s --gcc

#include "Inputs/results.h"
#include <alloca.h>

int main(void) {
  long out[30];
  VECTORIZE_OVER(i, 30);
    long *squares = alloca((i + 1) * sizeof *squares);
    for (long k = 0; k <= i; k++)
      squares[k] = k * k;
    out[i] = squares[i] + squares[i / 2];
    for (int size = 1; size <= i % 4; size++) {
      char *bytes = alloca(size);
      bytes[size - 1] = size;
      out[i] += bytes[size - 1];
    }
  END_VECTORIZE;
  PRINT_INTEGERS(out, 30);
}
