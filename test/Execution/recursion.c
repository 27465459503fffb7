// RUN: %check-targets %s

// Direct and mutual recursion.
#include "Inputs/results.h"

enum { N = 20 };
static long out[N][4];

typedef struct Link { const struct Link *next; long value; } Link;

static long fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

static int is_odd(unsigned n);
static int is_even(unsigned n) { return n == 0 || is_odd(n - 1); }
static int is_odd(unsigned n) { return n != 0 && is_even(n - 1); }

// The arguments change places, so the duplicates call each other.
static void alternate(long *a, long *b, int depth) {
  if (depth == 0)
    return;
  *a += *b + depth;
  alternate(b, a, depth - 1);
}

// A list whose links are the frames of the recursion, and whose tail is outer.
static long chain(const Link *tail, int depth) {
  if (depth > 0)
    return chain(&(Link){tail, depth}, depth - 1);
  long digits = 0;
  for (; tail; tail = tail->next)
    digits = digits * 10 + tail->value;
  return digits;
}

int main(void) {
  const Link last = {NULL, 9};
  VECTORIZE_OVER(i, N);
    long own = i;
    out[i][0] = fibonacci(i % 12);
    out[i][1] = is_even(i);
    alternate(&own, &out[i][2], i % 6);
    out[i][3] = chain(&last, i % 5) + own;
  END_VECTORIZE;
  PRINT_TABLE(out);
}
