// RUN: %check-targets %s

// The comment spelling works in headers, mixes with the macros, and is inert inside strings.
#include "Inputs/comment-kernel.h"
#include "Inputs/results.h"

/*gpufun*/ int index_size(int size) { return size; }

/*gpukern*/ void both_spellings(int n, GPUGLMEM int *RESTRICT values, /*gpuglmem*/ int *sizes) {
  //vectorize_over ii n
    if (ii == 2)
      continue;
    values[ii] += 100;
    if (ii == 0)
      sizes[ii] = index_size(sizeof ii);
  //end_vectorize
  VECTORIZE_OVER(i, 1);
    sizes[i + 1] = index_size(sizeof i);
  END_VECTORIZE;
  sizes[2] = sizeof "//vectorize_over a b";
  sizes[3] = sizeof "x //only_for_context none";
}

int main(void) {
  int values[7] = {0}, sizes[4] = {0};
  squares(6, values);
  both_spellings(5, values, sizes);
  PRINT_INTEGERS(values, 7);
  PRINT_INTEGERS(sizes, 4);
}
