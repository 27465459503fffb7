// Past the limit on copies of a function, its stores are no longer told apart.
// A shared one might be among them, so the map runs in order.
// RUN: offloadcc --emit-source=cpu_openmp %s -o %t.c 2>&1 | FileCheck %s
// CHECK: warning: this map runs in order on one thread, because its store to 'x'
// RUN: %check-targets %s --in-order=1 --targets cpu_openmp -- -w -O0
#include <stdio.h>
#include <xobjects/headers/common.h>

// The label keeps it from being inlined, which would prove the map parallel.
static void add(long *to, long amount) {
  if (amount == 0) goto done;
  *to += amount;
done:;
}

#define ONE add(x + i, i * (__COUNTER__ + 2));
#define FOUR ONE ONE ONE ONE
#define SIXTEEN FOUR FOUR FOUR FOUR
#define MANY SIXTEEN SIXTEEN SIXTEEN SIXTEEN

GPUKERN void many(int n, long *x, long *sum) {
  VECTORIZE_OVER(i, n);
    MANY MANY MANY MANY
    add(sum, i);
  END_VECTORIZE;
}

int main(void) {
  static long x[1000];
  long sum = 0;
  many(1000, x, &sum);
  printf("%ld %ld\n", sum, x[999]);
}
