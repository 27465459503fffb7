// An answer of atomicAdd gives an iteration its own element only while the counter never falls.
// RUN: %check-targets %s --targets cpu_openmp,opencl --large --in-order 1 -- -DFALLS_ITSELF
// RUN: %check-targets %s --targets cpu_openmp,opencl --large --calls-in-order 3
#include "Inputs/digest.h"

static int slots[4 * N], out[N], amounts[N];

// Two names may be one counter.
GPUKERN void borrow(int n, int *top, int *other, int *RESTRICT stack, int *RESTRICT to) {
  VECTORIZE_OVER(i, n);
    const int at = atomicAdd(top, 1);
    stack[at] = i;
    atomicAdd(other, -1);
    to[i] = stack[at];
  END_VECTORIZE;
}

GPUKERN void by_data(int n, int *top, const int *amount, int *RESTRICT stack, int *RESTRICT to) {
  VECTORIZE_OVER(i, n);
    const int count = amount[i], at = atomicAdd(top, count);
    for (int k = 0; k < count; k++) stack[at + k] = i;
    for (int k = 0; k < count; k++) to[i] += stack[at + k];
  END_VECTORIZE;
}

#ifdef FALLS_ITSELF
GPUKERN void wrapping(int n, unsigned *top, int *RESTRICT stack, int *RESTRICT to) {
  VECTORIZE_OVER(i, n);
    const unsigned at = atomicAdd(top, 1u);
    stack[at] = i;
    atomicAdd(top, -1u);
    to[i] = stack[at];
  END_VECTORIZE;
}
#endif

int main(void) {
  int top = 0, other = 0;
  AFTER(borrow(N, &top, &other, slots, out), out);
  AFTER(borrow(N, &top, &top, slots, out), out);
  FILL(amounts, i % 3);
  AFTER(by_data(N, &top, amounts, slots, out), out);
  FILL(amounts, i % 2 ? -2 : 2);
  AFTER(by_data(N, &top, amounts, slots, out), out);
  FILL(amounts, i == N - 2 ? -1 : 1);
  AFTER(by_data(N, &top, amounts, slots, out), out);
#ifdef FALLS_ITSELF
  unsigned word = 0;
  AFTER(wrapping(N, &word, slots, out), out);
#endif
}
