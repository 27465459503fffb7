// RUN: %check-targets %s
// A map whose results nothing reads, as in a benchmark or under an #ifdef.
#include <liboffload>
#include <stdio.h>
int main(void) {
  double table[16][16], scale = 2, t;
  VECTORIZE_OVER(row, 16);
    for (int column = 0; column < 16; column++) {
      t = 1 / scale;
      table[row][column] = t;
    }
  END_VECTORIZE;
  puts("ok");
}
