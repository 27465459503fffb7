// RUN: %check-targets %s

// Structured loops with break and continue, in a map and in a block.
#include "Inputs/results.h"

enum { N = 45 };
static long out[N][7], serial[7];

static void loops(long *r, int n) {
  int sum = 0, k = 0;
  do {
    if (++k % 3 == 0)
      continue;
    sum += k;
  } while (k < n);
  r[0] = sum;

  for (sum = 0, k = n;; k--) {
    if (k <= 0 || sum > 100)
      break;
    sum += k;
  }
  r[1] = sum * 100 + k;

  sum = 0;
  for (int a = 0; a < n % 6; a++) {
    for (int b = 0; b < 5; b++) {
      if (b == a)
        continue;
      if (a + b > n % 7)
        break;
      sum = sum * 3 % 10007 + b;
    }
    if (sum % 5 == 4)
      continue;
    sum += 1000;
  }
  r[2] = sum;

  for (int low = 0, high = n; low < high; low++, high -= 2)
    r[3] += high - low;

  do {
    if (n % 2)
      break;
    r[4] = 1;
  } while (0);

  // The inner variable hides the outer one only inside its braces.
  for (int k = 0; k < 2; k++) {
    int k = n;
    r[5] += k;
  }
  r[5] += k;
}

int main(void) {
  VECTORIZE_OVER(i, N);
    if (i % 7 == 3)
      continue;
    loops(out[i], i);
    switch (i % 3) {
    case 0:
      continue;
    case 1:
      break;
    default:
      out[i][6] = 10;
    }
    out[i][6]++;
  END_VECTORIZE;
  __blockingoffload { loops(serial, 23); };
  PRINT_TABLE(out);
  PRINT_INTEGERS(serial, 7);
}
