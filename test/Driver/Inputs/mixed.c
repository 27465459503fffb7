// Both spellings of a map, and a block. It is valid as C and as C++.
#include <assert.h>
#include <stdio.h>
#include <xobjects/headers/atomicadd.h>
#include <xobjects/headers/common.h>

/*gpufun*/ int square(int x) { return x * x; }

/*gpukern*/ void squares(int n, /*gpuglmem*/ int *y) {
  //vectorize_over i n
  y[i] = square(i);
  y[i] = -1; //only_for_context cuda
  //end_vectorize
}

GPUKERN void total(int n, GPUGLMEM const int *RESTRICT y, GPUGLMEM int *sum) {
  VECTORIZE_OVER(i, n);
  atomicAdd(sum, y[i]);
  END_VECTORIZE;
}

int main(void) {
  int y[10], sum = 0, offset = 15;
  squares(10, y);
  total(10, y, &sum);
  __blockingoffload(offset) {
    assert(offset > 0);
    printf("sum %d\n", sum + offset);
  };
  return 0;
}
