// RUN: %check-targets %s
// Keeps the bytes that pass a test, in their order. Runs in parallel.
#include <liboffload>
#include <stdio.h>
GPUKERN int keep(int n, const unsigned char *in, unsigned char *out) {
  int kept = 0;
  VECTORIZE_OVER(i, n);
    if (in[i] > 200) out[kept++] = in[i];
  END_VECTORIZE;
  return kept;
}
unsigned char in[10000], out[10000];
int main(void) {
  for (int i = 0; i < 10000; i++) in[i] = i * 73;
  int kept = keep(10000, in, out);
  printf("%d %d %d\n", kept, out[0], out[kept - 1]);
}
