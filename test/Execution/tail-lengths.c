// RUN: %check-targets %s

// Every count up to more than twice the widest group of lanes, with nothing written beyond it.
#include "Inputs/results.h"
#include <string.h>

enum { Longest = 70, Size = Longest + 10 };

typedef struct {
  unsigned char bytes[Size];
  short shorts[Size];
  float floats[Size];
  double doubles[Size];
} Arrays;

GPUKERN void fill(int n, unsigned char *bytes, short *shorts, float *floats, double *doubles) {
  VECTORIZE_OVER(i, n);
    bytes[i] += i + n;
    shorts[n - 1 - i] = bytes[i] * 3;
    if (i % 3)
      floats[i] = i * 0.5f;
    doubles[i] += floats[i] + 1;
  END_VECTORIZE;
}

static unsigned long hash(const void *start, size_t size) {
  unsigned long result = 0;
  for (size_t k = 0; k < size; k++)
    result = result * 1000003 + ((const unsigned char *)start)[k];
  return result;
}

int main(void) {
  static Arrays a;
  for (int n = -1; n <= Longest; n++) {
    // The start moves too, so that no alignment can be assumed.
    const int start = (n + 1) % 4;
    memset(&a, 0, sizeof a);
    fill(n, a.bytes + start, a.shorts + start, a.floats + start, a.doubles + start);
    printf("%d: %lx %lx %lx %lx\n", n, hash(a.bytes, sizeof a.bytes),
           hash(a.shorts, sizeof a.shorts), hash(a.floats, sizeof a.floats),
           hash(a.doubles, sizeof a.doubles));
  }
}
