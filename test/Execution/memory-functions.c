// RUN: %check-targets %s

// memcpy, memmove, memset and memcmp between outer, private and constant memory.
#include "Inputs/results.h"
#include <string.h>

enum { N = 21, Width = 16 };
static const char alphabet[] = "abcdefghijklmnopqrstuvwxyz";
static char lines[N][Width], whole[N][Width];
static long out[N][5];

static int sign(int value) { return (value > 0) - (value < 0); }

int main(void) {
  VECTORIZE_OVER(i, N);
    char own[Width];
    memset(own, '.', sizeof own);
    memcpy(own + i % 3, alphabet + i % 10, i % 12);
    memmove(own + 2, own, 9);
    char *line = memcpy(lines[i], own, Width);
    memmove(line, line + 1 + i % 4, 10);
    // Only the low byte of the value counts.
    *(char *)memset(line + 13, 0x100 + '0' + i % 10, i % 3) = '|';

    const double real = i * 1.5;
    long *r = out[i];
    memcpy(r++, &real, sizeof real);
    int unaligned;
    memcpy(&unaligned, line + 1, sizeof unaligned);
    *r++ = unaligned;
    *r++ = sign(memcmp(own, line, i % 5));
    *r++ = sign(memcmp(alphabet + 3, own + 2, 3));
    // Bytes compare as unsigned.
    const signed char high[] = {1, i * 12};
    *r++ = sign(memcmp(high, "\1\x60", 2));
  END_VECTORIZE;

  __blockingoffload {
    memcpy(whole, lines, sizeof lines);
    memmove(whole[1], whole[0], 5 * Width);
    memset(whole[N - 1], '-', Width);
  };

  PRINT_TABLE(out);
  for (int i = 0; i < N; i++)
    printf("%.16s %.16s\n", lines[i], whole[i]);
}
