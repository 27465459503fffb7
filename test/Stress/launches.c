// Memory does not grow with the number of calls. tools/stress makes a million.

// RUN: offloadcc -O2 %s -o %t
// RUN: env OFFLOADCC_TARGET=opencl %t 5000
// RUN: env OFFLOADCC_TARGET=cpu_openmp %t 1000000
// RUN: %check-cuda --prints "counted 5000" %t 5000

#include <liboffload>
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>

GPUKERN void count(long *total) { ++*total; }

static long bytes_in_use(void) {
  const struct mallinfo2 heap = mallinfo2();
  return heap.uordblks + heap.hblkhd;
}

int main(int argc, char **argv) {
  const long calls = atol(argv[1]);
  long total = 0, early = 0;
  for (long call = 0; call < calls; call++) {
    // Each call has data at a new place, as far as the allocator gives one.
    long *box = malloc(8 + call % 512);
    *box = total;
    count(box);
    total = *box;
    free(box);
    if (call == calls / 5)
      early = bytes_in_use();
  }
  // The smallest allocation, lost at each call, would be four times this.
  const long growth = bytes_in_use() - early;
  printf("counted %ld\n", total);
  if (total == calls && growth < 32000)
    return 0;
  printf("the heap grew by %ld bytes\n", growth);
  return 1;
}
