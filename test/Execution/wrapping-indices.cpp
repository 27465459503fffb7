// RUN: %check-targets %s -- -std=c++20

// A value that grows with the index may wrap in the middle of a group of lanes.
#include "Inputs/results.h"

enum { N = 40 };
static long out[N][4];

GPUKERN void wrap(unsigned seed) {
  VECTORIZE_OVER(i, N);
    out[i][0] = (int)((unsigned)i + seed);
    out[i][1] = ((int)i + 2046) << 20;
    out[i][2] = (unsigned)i - 5;
    out[i][3] = (int)(i + seed);
  END_VECTORIZE;
}

int main() {
  wrap(0x7ffffffe);
  PRINT_TABLE(out);
}
