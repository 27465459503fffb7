// RUN: %check-targets %s -- -O0

// Past the limit on duplicates, calls share a copy with tagged pointers.
// RUN: offloadcc -Rpass=offload --emit-source=opencl %s -o %t.cl 2>&1 | FileCheck %s
// CHECK: remark: 'a' holds pointers of more than one space, and costs a tag
#include <stdio.h>

static void mix(int *a, int *b, int *c, int *d, int *e, int *f, int *g, int *h,
                int *i) {
  *a = (*b + 2 * *c + 3 * *d + 4 * *e + 5 * *f + 6 * *g + 7 * *h + *i) % 101;
}

#define BOTH1(...) mix(&own, __VA_ARGS__); mix(outer, __VA_ARGS__);
#define BOTH2(...) BOTH1(&own, __VA_ARGS__) BOTH1(outer, __VA_ARGS__)
#define BOTH3(...) BOTH2(&own, __VA_ARGS__) BOTH2(outer, __VA_ARGS__)
#define BOTH4(...) BOTH3(&own, __VA_ARGS__) BOTH3(outer, __VA_ARGS__)
#define BOTH5(...) BOTH4(&own, __VA_ARGS__) BOTH4(outer, __VA_ARGS__)
#define BOTH6(...) BOTH5(&own, __VA_ARGS__) BOTH5(outer, __VA_ARGS__)
#define BOTH7(...) BOTH6(&own, __VA_ARGS__) BOTH6(outer, __VA_ARGS__)
#define BOTH8(...) BOTH7(&own, __VA_ARGS__) BOTH7(outer, __VA_ARGS__)

int main(void) {
  int outer[2] = {3};
  __blockingoffload {
    int own = 5;
    BOTH8(&own) BOTH3(outer, outer, outer, outer, outer, outer)
    outer[1] = own;
  }
  printf("%d %d\n", outer[0], outer[1]);
}
