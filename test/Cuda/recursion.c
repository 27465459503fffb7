// A thread starts with 1 KiB of stack, so the runtime raises that for code that
// recurses.
// RUN: offloadcc --offload-targets=cuda %s -o %t
// RUN: %check-cuda --prints 5050 %t 100
// RUN: %check-cuda --prints 125250 --env OFFLOADCC_CUDA_STACK=65536 --alone %t 500
// RUN: %check-cuda --fails-with "'1k', which is not a number" --env OFFLOADCC_CUDA_STACK=1k %t 1
// RUN: %check-cuda --fails-with "cuCtxSetLimit, for the 99999999 bytes" \
// RUN:   --env OFFLOADCC_CUDA_STACK=99999999 %t 2
// RUN: %if gpu %{ %check-cuda --fails-with "a kernel failed" --alone %t 100000 %}
#include <stdio.h>
#include <stdlib.h>

struct Link {
  const struct Link *previous;
  long value;
};

// Each call's link must outlive the calls below it.
static long sum(const struct Link *last, int depth) {
  const struct Link link = {last, depth};
  if (depth > 0)
    return sum(&link, depth - 1);
  long total = 0;
  for (; last; last = last->previous)
    total += last->value;
  return total;
}

int main(int count, char **arguments) {
  int depth = atoi(arguments[1]);
  long total;
  __blockingoffload { total = sum(0, depth); }
  printf("%ld\n", total);
}
