// A helper that may return null leads to no shared object by doing so, and hides none.
// RUN: %check-targets %s -- -Werror
// RUN: offloadcc --emit-source=opencl -Rpass=offload %s -o %t.cl 2>&1 | FileCheck %s
// CHECK: 'total.b' is a reduction
#include <liboffload>
#include <stdio.h>

struct Pair {
  long a, b;
};
static long *from(long *start, int k) { return start ? start + k : 0; }
static struct Pair *pair_at(struct Pair *start, int k) { return start ? start + k : 0; }

int main(void) {
  long out[40];
  struct Pair total = {0, 0};
  __blockingoffload {
    VECTORIZE_OVER(i, 40);
      long row[4] = {i + 1, 100, 200, 300};
      long *tail = from(row, 1);
      for (int k = 0; k < 3; ++k)
        tail[k] /= row[0];
      struct Pair pairs[2] = {0};
      pair_at(pairs, 1)->b += i;
      out[i] = row[i % 4] + pairs[i % 2].b;
    END_VECTORIZE;
    VECTORIZE_OVER(i, 40);
      struct Pair *maybe = i % 3 ? &total : 0;
      if (maybe)
        maybe->b += out[i];
    END_VECTORIZE;
  }
  for (int i = 0; i < 40; ++i)
    printf("%ld ", out[i]);
  printf("%ld\n", total.b);
}
