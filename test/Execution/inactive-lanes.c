// RUN: %check-targets %s

// An inactive lane does not divide, and touches no memory: pages on both sides are protected.
#include "Inputs/results.h"
#include <limits.h>
#include <sys/mman.h>
#include <unistd.h>

#ifdef __OFFLOADCC__
#include <offloadcc/runtime.h>
#endif

enum { N = 45 };
static long out[N][9];

GPUKERN void divide(const int *divisors, int zero) {
  VECTORIZE_OVER(i, N);
    const int divisor = divisors[i], dividend = i % 2 ? INT_MIN : 1000;
    if (divisor != 0 && divisor != -1)
      out[i][0] = dividend / divisor + dividend % divisor;
    out[i][1] = divisor > 0 ? (i << 40) / divisor : 0;
    // Both operands are uniform, and no lane takes the branch.
    if (divisor > 100)
      out[i][2] = 7 / zero + i % zero;
    // The first lane past the end would divide by zero.
    out[i][3] = 1000 / (N - i);
    for (unsigned left = i % 5; left != 0; left--)
      out[i][2] += 60 / left;
  END_VECTORIZE;
}

GPUKERN void touch(int *first, int *last, int valid, const int *missing) {
  VECTORIZE_OVER(i, N);
    if (i < valid)
      out[i][4] = last[i]++;
    if (i >= 3)
      out[i][5] = first[i - 3];
    out[i][6] = i % 3 == 0 && first[i % 3 * 100000000] > 0;
    if (out[i][5] < 0)
      out[i][7] = *missing;
    const int *maybe = i % 2 ? first + i : NULL;
    out[i][8] = maybe ? *maybe : -1;
  END_VECTORIZE;
}

GPUKERN void up_to_the_edge(int n, int *values) {
  VECTORIZE_OVER(i, n);
    values[i] *= 2;
  END_VECTORIZE;
}

int main(void) {
  int divisors[N];
  for (int i = 0; i < N; i++)
    divisors[i] = i % 5 - 2;
  divide(divisors, 0);

  const long size = sysconf(_SC_PAGESIZE), count = size / sizeof(int);
  char *pages = mmap(NULL, 3 * size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (pages == MAP_FAILED || mprotect(pages + size, size, PROT_READ | PROT_WRITE) != 0)
    return 1;
  int *page = (int *)(pages + size), *end = page + count;
#ifdef __OFFLOADCC__
  offloadcc_register_memory(page, size);
#endif
  for (int k = 0; k < count; k++)
    page[k] = k + 1;

  touch(page, end - 13, 13, NULL);
  for (int n = 1; n < 20; n += 3)
    up_to_the_edge(n, end - n);
  PRINT_TABLE(out);
  PRINT_INTEGERS(end - 24, 24);
}
