// RUN: %check-targets %s

// Contiguous, strided, reversed and indirect accesses, and indices that only look linear.
#include "Inputs/results.h"

enum { N = 77 };
static long out[N][10];
static int source[3 * N + 256], scattered[N], interleaved[2 * N];
static struct { char tag; float value; } records[N];

GPUKERN void gather(const int *order, int stride, int width, unsigned nearly_full) {
  VECTORIZE_OVER(i, N);
    long *r = out[i];
    *r++ = source[i + 1] - source[i];
    *r++ = source[3 * i + 2];
    *r++ = source[stride * i];
    *r++ = source[N - 1 - i];
    *r++ = source[order[i]];
    *r++ = source[i / 2] + source[i & 7];
    // These indices wrap in the middle of a vector.
    *r++ = source[(unsigned char)(i + 250)];
    *r++ = source[nearly_full + (unsigned)i + 0ul < 256 ? nearly_full + (unsigned)i : 0];
    // Rows may be shorter than a vector, and the dividend changes sign.
    *r++ = source[i % width] + 1000 * (i / width);
    *r++ = (i - 30) / width * 100 + (i - 30) % width;

    scattered[order[i]] = i;
    interleaved[2 * i + 1] = i * stride;
    records[i].value += records[i].tag;
  END_VECTORIZE;
}

int main(void) {
  int order[N];
  for (int k = 0; k < COUNT_OF(source); k++)
    source[k] = k * k % 251;
  for (int i = 0; i < N; i++) {
    order[i] = i * 10 % N;
    interleaved[2 * i] = -1;
    records[i].tag = i;
  }
  const int widths[] = {1, 3, 21, -5};
  for (int run = 0; run < 4; run++) {
    gather(order, run, widths[run], -5 - run);
    PRINT_TABLE(out);
  }
  PRINT_INTEGERS(scattered, N);
  PRINT_INTEGERS(interleaved, 2 * N);
  for (int i = 0; i < N; i++)
    printf("%d %g\n", records[i].tag, records[i].value);
}
