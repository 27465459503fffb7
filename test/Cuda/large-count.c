// A map has every index of a count beyond 2^31, and each once. The stand-in
// takes the smaller count; a GPU also takes one beyond 2^32.
// RUN: offloadcc --offload-targets=cuda %s -o %t
// RUN: %check-cuda --prints "3 marks, sum 3221225472" %t 2147483649
// RUN: %if gpu %{ %check-cuda --prints "9 marks, sum 38654705664" %t 8589934597 %}
#include <liboffload>
#include <stdio.h>
#include <stdlib.h>
#include <xobjects/headers/atomicadd.h>

GPUKERN void mark(int64_t n, int64_t *totals) {
  VECTORIZE_OVER(i, n);
  if (i % (1 << 30) == 0) {
    atomicAdd(&totals[0], (int64_t)1);
    atomicAdd(&totals[1], i);
  }
  END_VECTORIZE;
}

int main(int count, char **arguments) {
  int64_t totals[2] = {0};
  mark(atoll(arguments[1]), totals);
  printf("%ld marks, sum %ld\n", totals[0], totals[1]);
}
