// RUN: %check-targets %s --targets cpu_serial,cpu_openmp
// RUN: offloadcc -Rpass=offload --emit-source=cpu_openmp %s -o %t.c 2>&1 \
// RUN:   | FileCheck --implicit-check-not="uses 'goto'" %s

// A `goto` that leads forward and out of statements leaves its function in lanes.
#include "Inputs/results.h"

enum { N = 203 };

static int outOfLoops(int n) {
  int sum = 0;
  for (int a = 0; a < 9; a++) {
    for (int b = 0; b < a; b++) {
      if (b == n % 5)
        continue;
      if ((sum += a + b) > n)
        goto finish;
      if (b > n % 7)
        break;
    }
    sum++;
  }
  while (1)
    if (++sum % 13 == n % 11)
      goto finish;
finish:
  return sum;
}

static int cleansUp(int n) {
  int done = 0;
  if (n % 3 == 0)
    goto first;
  int pair[2] = {n, 2 * n}, *kept = pair + n % 2;
  if (n % 4 == 0)
    goto second;
  if (n % 5 == 0)
    return -1;
  done += 100;
second:
  done += *kept;
first:
  return done + 1;
}

static int nextPass(int n) {
  int sum = 0;
  for (int k = 0; k < 8; k++) {
    switch ((n + k) % 6) {
    case 0:
      goto next;
    case 1:
      for (int j = 0; j < k; j++)
        if (j * j > n % 20)
          goto next;
      break;
    case 2:
      continue;
    }
    if (sum > n)
      break;
    sum += 10;
  next:
    sum += k;
  }
  return sum;
}

#define CASE(k) case 2 * k: return k * n;
#define TEN(k) CASE(k##0) CASE(k##1) CASE(k##2) CASE(k##3) CASE(k##4) \
               CASE(k##5) CASE(k##6) CASE(k##7) CASE(k##8) CASE(k##9)
static int among(int n) {
  switch (n) { TEN(1) TEN(2) TEN(3) TEN(4) TEN(5) TEN(6) TEN(7) }
  return 0;
}

int main(void) {
  static int table[N][4];
  // CHECK: forward-jumps.c:[[@LINE+1]]:3: remark: map is vectorised
  VECTORIZE_OVER(i, N);
    OFFLOADCC_SCHEDULE(lanes, 8);
    if (i % 10 == 9)
      goto last;
    table[i][0] = outOfLoops(i);
    table[i][1] = cleansUp(i);
  last:
    table[i][2] = nextPass(i);
    // CHECK: forward-jumps.c:[[@LINE+1]]:{{.*}} one lane after the other: {{.*}} many cases
    table[i][3] = among(i);
  END_VECTORIZE;
  PRINT_TABLE(table);
}
