// RUN: %check-targets %s --targets cpu_serial,cpu_openmp --gcc
// RUN: offloadcc -Rpass=offload --emit-source=cpu_openmp %s -o %t.c 2>&1 | FileCheck %s

// Lanes read from a table the numbers in which the many cases of a switch differ.
#include "Inputs/results.h"

enum { N = 203 };

#define TEN(CASE, k) CASE(k##0) CASE(k##1) CASE(k##2) CASE(k##3) CASE(k##4) \
                     CASE(k##5) CASE(k##6) CASE(k##7) CASE(k##8) CASE(k##9)
#define MANY(CASE) TEN(CASE, 1) TEN(CASE, 2) TEN(CASE, 3) TEN(CASE, 4) \
                   TEN(CASE, 5) TEN(CASE, 6) TEN(CASE, 7)

#define PIECE(k) case k - 30: { double t = 2 * y - k; return k##.5 + (k##.25 + 3 * t) * t; }
static double piecewise(double y) {
  switch ((int)y) { MANY(PIECE) }
  return 1;
}

#define STEP(k) case k: if (n % k > 7) n += k; else n ^= k; break;
static long stepped(long n) {
  switch (n % 97) { MANY(STEP) default: n = -n; }
  return n;
}

static long oneDiffers(long n) {
  switch (n % 97) { MANY(STEP) case 80: if (n % 80 > 7) n -= 80; else n ^= 80; break; }
  return n;
}

#define FALLS(k) case k: n += k;
static long fallsThrough(long n) {
  switch (n % 97) { MANY(FALLS) }
  return n;
}

int main(void) {
  static double table[N][4];
  // CHECK: switch-tables.c:[[@LINE+1]]:3: remark: map is vectorised
  VECTORIZE_OVER(i, N);
    OFFLOADCC_SCHEDULE(lanes, 8);
    table[i][0] = piecewise(0.5 * i - 40);
    table[i][1] = stepped(3 * i - 50);
    // CHECK-NOT: after the other
    // CHECK: switch-tables.c:[[@LINE+1]]:{{.*}} one lane after the other: {{.*}} many cases
    table[i][2] = oneDiffers(i);
    // CHECK: switch-tables.c:[[@LINE+1]]:{{.*}} one lane after the other: {{.*}} many cases
    table[i][3] = fallsThrough(i);
  END_VECTORIZE;
  PRINT_REAL_TABLE(table);
}
