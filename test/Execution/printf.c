// RUN: %check-targets %s

// A block's output has C's formats, and is in order with the host's.
#include "Inputs/results.h"

static void report(const char *label, int value) { printf("%s = %d\n", label, value); }

GPUKERN void show(int n, double x) {
  printf("no arguments, 100%%\n");
  printf("%d %i %u %x %X %o %c\n", -n, n, -n, 255 * n, 255 * n, n, 'a' + n);
  printf("[%5d] [%-5d] [%05d] [%+d] [%#x]\n", n, n, n, n, n);
  printf("%ld %lu %lld %llx %zu\n", n * -10000000000L, -1ul, n * 1LL << 40, 255ull << 40, sizeof x);
  printf("%hd %hhu\n", (short)-n, (unsigned char)(250 + n));
  printf("%f %.2f %10.3e %g %.15g\n", x, (float)x, x * 1000, x, 1 / x);
  printf("[%s] [%8s] [%.3s]\n", "literal", "right", "truncated");
  report("from a helper", n);
}

int main(void) {
  printf("before\n");
  show(7, 2.75);
  printf("between, ");
  int count = 3;
  __blockingoffload {
    for (int k = 0; k < count; k++)
      printf("%d, ", k);
  };
  printf("after\n");
}
