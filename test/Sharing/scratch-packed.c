// A member of a packed struct lies at no multiple of its size, so its array gets no copies.
// RUN: %check-targets %s --targets cpu_openmp --in-order 1
#include "Inputs/digest.h"

enum { Width = 9 };
static struct __attribute__((packed)) Tagged {
  char tag;
  double value;
} work[Width];
static double y[N];

GPUKERN void reversed(int n, int width, struct Tagged *scratch) {
  VECTORIZE_OVER(i, n);
    for (int k = 0; k < width; k++)
      scratch[k].value = i + k;
    for (int k = 0; k < width; k++)
      y[i] += k * scratch[width - 1 - k].value;
  END_VECTORIZE;
}

int main(void) { AFTER(reversed(N, Width, work), y), SHOW(work); }
