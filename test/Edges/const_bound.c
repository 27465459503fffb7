// RUN: %check-targets %s
// In C, an array whose bound is a const int.
#include <liboffload>
#include <stdio.h>
int main(void) {
  int out[8];
  const int WIDTH = 8;
  VECTORIZE_OVER(i, 8);
    int tile[WIDTH];
    for (int k = 0; k < WIDTH; k++) tile[k] = k;
    out[i] = 0;
    for (int k = 0; k < WIDTH; k++) out[i] += tile[k];
  END_VECTORIZE;
  printf("%d\n", out[3]);
}
