// RUN: %check-targets %s

// goto forwards, backwards, out of loops, into blocks and past declarations.
#include "Inputs/results.h"

enum { N = 39 };
static long out[N][5], serial[2];

static int factor_pair(int n) {
  int a, b;
  for (a = 2; a < 7; a++)
    for (b = a; b < 9; b++)
      if (a * b == n)
        goto found;
  return -1;
found:
  return a * 10 + b;
}

// The loop has two entries.
static int irreducible(int n) {
  int total = 0;
  if (n % 2)
    goto second;
first:
  total += n--;
second:
  total ^= 5;
  if (n-- > 0)
    goto first;
  return total;
}

static int into_a_loop(int n) {
  int total = 0, k = n % 4;
  if (n % 3 == 0)
    goto inside;
  for (k = 0; k < 5; k++) {
    total += 100;
  inside:
    total += k;
  }
  return total;
}

// C allows the jump past an initialiser, and C++, hence CUDA, does not.
static int past_a_declaration(int n) {
  int result = 1;
  if (n % 4 == 1)
    goto done;
  const int doubled = 2 * n;
  int table[2] = {doubled, n};
  result = table[n % 2];
done:
  return result;
}

int main(void) {
  VECTORIZE_OVER(i, N);
    out[i][0] = factor_pair(i);
    out[i][1] = irreducible(i);
    out[i][2] = into_a_loop(i);
    out[i][3] = past_a_declaration(i);
  END_VECTORIZE;

  VECTORIZE_OVER(i, N);
    int n = i;
  again:;
    // Each pass initialises it anew.
    int fresh = 1;
    if (n % 5 == 4)
      goto end;
    fresh += n;
    out[i][4] += fresh;
    if ((n /= 2) > 0)
      goto again;
  end:;
  END_VECTORIZE;

  __blockingoffload {
    int n = 0;
  repeat:
    serial[n] = irreducible(10 + n);
    if (++n < 2)
      goto repeat;
  };
  PRINT_TABLE(out);
  PRINT_INTEGERS(serial, 2);
}
