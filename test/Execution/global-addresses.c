// Between launches the host holds the address of a global as it does any other pointer.
// RUN: %check-targets %s --gcc
#include <stdio.h>
#include <xobjects/headers/common.h>

struct {
  int steps, even[16], odd[16];
} state = {.even = {1}};

GPUKERN void spread(int steps, int *result, int **last) {
  int *from = state.even, *to = state.odd;
  for (int step = 0; step < steps; step++) {
    VECTORIZE_OVER(i, 16);
    to[i] = from[i] + from[(i + 15) % 16];
    END_VECTORIZE;
    int *old = from;
    from = to;
    to = old;
  }
  if (result != from) {
    VECTORIZE_OVER(i, 16);
    result[i] = -from[i];
    END_VECTORIZE;
  }
  *last = from;
}

int main(void) {
  int own[16], *last;
  spread(4, own, &last);
  printf("%d %d %d\n", own[2], state.even[2], last == state.even);
  spread(3, state.odd, &last);
  printf("%d %d\n", state.odd[3], last == state.odd);
}
