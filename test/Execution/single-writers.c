// A store under `if (i == 0)` is one iteration's own, unless another test leads to it too.
// RUN: %check-targets %s
// RUN: offloadcc --emit-source=opencl -Rpass=offload %s -o %t.cl 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=warning --implicit-check-not="'own"
#include <liboffload>
#include <stdio.h>

static void add_at(long *p, long i, long at) {
  if (i == at)
    *p += i + 1;
}

GPUKERN void ends(int64_t n, long *sum, long *last, long *own) {
  VECTORIZE_OVER(i, n);
    // CHECK-DAG: 'sum' is a reduction
    add_at(sum, i, 0);
    add_at(sum, i, 1);
    add_at(sum, i, n - 1);
    // CHECK-DAG: 'last' {{.*}}last
    if (i == 1)
      *last = 11;
    if (i == 0)
      *last = 10;
    add_at(own, i, 0);
    add_at(own + 1, i, n - 1);
    if (i == 0)
      *own *= 3;
  END_VECTORIZE;
}

int main(void) {
  long sum = 0, last = 0, own[2] = {5, 6};
  ends(200, &sum, &last, own);
  printf("%ld %ld %ld %ld\n", sum, last, own[0], own[1]);
}
