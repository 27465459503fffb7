// RUN: %check-targets %s --calls-in-order 1
// One iteration writes what the later ones read. May be refused.
#include <liboffload>
#include <stdio.h>
GPUKERN void k(int n, int at, int *out, int *scale) {
  VECTORIZE_OVER(i, n);
    if (i == at) *scale = 7;
    out[i] = *scale;
  END_VECTORIZE;
}
int main(void) { int o[64], s = 1; k(64, 5, o, &s); printf("%d %d\n", o[4], o[5]); }
