// Only the simplified form of `kernel` shows that its map is parallel. What the author's own code
// says still holds: the messages about callees, and their rules for floating point.
// RUN: not offloadcc -O2 -DCARRIES -c %s -o %t.o 2>&1 | FileCheck %s --check-prefix=CARRIES
// RUN: offloadcc -O2 -ffast-math %s -o %t 2>&1 | FileCheck %s --implicit-check-not=warning
// RUN: %t | FileCheck %s --check-prefix=PRECISE

// At -O0 the author's calls stay, at the price of the proof.
// RUN: offloadcc -O0 --emit-source=opencl %s 2>%t.messages | FileCheck %s --check-prefix=CALLS
// RUN: grep -c 'runs in order' %t.messages | grep -x 2
// CALLS: note(
#include <liboffload>
#include <stdio.h>

static void note(int verbose, volatile long *log) {
  if (verbose) *log = 1;
}

#pragma float_control(precise, on, push)
static double lost(double a, double b) { return ((a + b) - a) - b; }
#pragma float_control(pop)

static void callee(int n, volatile long *log) {
  long sum = 0;
  // CHECK: simplified-maps.c:[[@LINE+1]]:3: warning: this map runs in order
  VECTORIZE_OVER(i, n);
#ifdef CARRIES
    // CARRIES: error: 'sum' carries a value
    sum += i;
#endif
    *log = sum;
  END_VECTORIZE;
}

GPUKERN void kernel(int n, const double *x, double *y, long *log) {
  callee(n, log);
  int verbose = 0;
  VECTORIZE_OVER(j, n);
    note(verbose, log);
    y[j] = lost(x[j], x[j + n]);
  END_VECTORIZE;
}

int main(void) {
  double x[2] = {1, 1e-20}, y;
  long log;
  kernel(1, x, &y, &log);
  // PRECISE: -1e-20
  printf("%g\n", y);
}
