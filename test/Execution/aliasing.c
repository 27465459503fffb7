// RUN: %check-targets %s

// Two names for one object stay two names for one object.
#include "Inputs/results.h"

enum { N = 70 };
static long out[5][N];

GPUKERN void derived_from_restrict(long *RESTRICT a, long shift) {
  long *b = a + shift;
  VECTORIZE_OVER(i, N);
    a[i] = 1;
    b[i] = 2;
    a[i] += 10;
  END_VECTORIZE;
}

GPUKERN void filled_by_inner_loop(long *to) {
  VECTORIZE_OVER(i, N);
    long parts[4] = {0};
#pragma omp simd
    for (int k = 0; k < 4; k++)
      parts[k] = i + k;
    to[i] = parts[0] + parts[3];
  END_VECTORIZE;
}

GPUKERN void counter_through_pointer(long *to) {
  long k, *counter = &k;
#pragma omp simd
  for (k = 0; k < N; k++)
    to[k] = *counter;
}

GPUKERN void short_distance(long *to) {
#pragma omp simd safelen(2)
  for (int k = 0; k < N - 2; k++)
    to[k + 2] = to[k] + 1;
}

GPUKERN void earlier_case(long *to, long other) {
  VECTORIZE_OVER(i, N);
    long own = other, *p = &own;
    switch (i & 1) {
    case 0:;
      long square = i * i;
      p = &square;
    case 1:
      to[i] = *p;
    }
  END_VECTORIZE;
}

int main(void) {
  derived_from_restrict(out[0], 0);
  filled_by_inner_loop(out[1]);
  counter_through_pointer(out[2]);
  short_distance(out[3]);
  earlier_case(out[4], -1);
  PRINT_TABLE(out);
}
