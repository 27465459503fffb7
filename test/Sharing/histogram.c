// RUN: %check-targets %s
// Counts pixel values in bins. Runs in parallel.
#include <liboffload>
#include <stdio.h>
GPUKERN void count(int n, const float *pixel, int *bins) {
  VECTORIZE_OVER(i, n);
    bins[(int)(pixel[i] * 4)]++;
  END_VECTORIZE;
}
float pixel[100000];
int main(void) {
  int bins[4] = {0};
  for (int i = 0; i < 100000; i++) pixel[i] = i * 7 % 100 / 100.0f;
  count(100000, pixel, bins);
  printf("%d %d %d %d\n", bins[0], bins[1], bins[2], bins[3]);
}
