// RUN: %check-targets %s
// An error path that never runs.
#include <liboffload>
#include <stdio.h>
#include <stdlib.h>
int main(void) {
  double v[4] = {1, 2, 3, 4};
  VECTORIZE_OVER(i, 4);
    if (v[i] < 0) { fprintf(stderr, "negative\n"); exit(3); }
  END_VECTORIZE;
  puts("ok");
}
