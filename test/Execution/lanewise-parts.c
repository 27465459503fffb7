// RUN: %check-targets %s --targets cpu_serial,cpu_openmp --any-order --gcc
// RUN: offloadcc -Rpass=offload --emit-source=cpu_openmp %s -o %t.c 2>&1 | FileCheck %s

// What lanes cannot do runs for one lane after the other, and leaves the rest of its map in lanes.
#include "Inputs/results.h"
#include <math.h>

enum { N = 203 };
typedef struct {
  int steps;
  _Bool odd;
} Walk;

static int depth(int n, int *calls) {
  ++*calls;
  return n < 2 ? 0 : 1 + depth(n / 2, calls);
}
static int isOdd(int n);
static int isEven(int n) { return n == 0 || isOdd(n - 1); }
static int isOdd(int n) { return n != 0 && isEven(n - 1); }

static Walk walk(Walk from, int n) {
again:
  if (n <= 1)
    return from;
  from.steps++;
  from.odd = n % 2;
  n /= 3;
  goto again;
}

int main(void) {
  static int table[N][3];
  // CHECK: lanewise-parts.c:[[@LINE+1]]:3: remark: map is vectorised
  VECTORIZE_OVER(i, N);
    OFFLOADCC_SCHEDULE(lanes, 8);
    int calls = 0, value = (int)sqrt(i * 40.0);
    // CHECK: lanewise-parts.c:[[@LINE+2]]:{{.*}} remark: this runs for one lane after the other: it is recursive
    if (i % 7 == 0)
      value += depth(i, &calls) + isEven(i % 9);
    // CHECK: lanewise-parts.c:[[@LINE+1]]:{{.*}} remark: this runs for one lane after the other: it uses 'goto'
    Walk done = walk((Walk){calls}, value);
    if (value % 31 == 0) {
      value = -value;
      // CHECK: lanewise-parts.c:[[@LINE+1]]:{{.*}} remark: this runs for one lane after the other: it prints
      printf("iteration %ld turns to %d\n", i, value);
    }
    switch (value % 37) {
    case 1:
      value += 3;
      break;
    case 2:
      // CHECK: lanewise-parts.c:[[@LINE+1]]:{{.*}} remark: this runs for one lane after the other: it prints
      printf("iteration %ld is odd\n", i);
      value = 0;
      break;
    }
    table[i][0] = value, table[i][1] = done.steps, table[i][2] = done.odd;
  END_VECTORIZE;
  PRINT_TABLE(table);

  // CHECK: lanewise-parts.c:[[@LINE+1]]:3: remark: map is not vectorised: it prints
  VECTORIZE_OVER(i, 9);
    printf("each %ld\n", i);
  END_VECTORIZE;
}
