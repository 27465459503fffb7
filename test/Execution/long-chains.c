// RUN: %check-targets %s -- -w

// Spaces and shapes travel along assignments that run against the order of
// statements, for more steps than a function is given passes.
#include <stdio.h>
#include <xobjects/headers/common.h>

#define EACH(F) F(0, 1) F(1, 2) F(2, 3) F(3, 4) F(4, 5) F(5, 6) F(6, 7) F(7, 8) \
                F(8, 9) F(9, 10) F(10, 11) F(11, 12)
#define DECLARE(k, next) int *p##k = 0, v##k = k;
#define SHIFT(k, next) p##k = p##next; v##k = v##next;

// It returns nothing, and nothing is asked of it.
static int nothing(void) {}

GPUKERN void shift(int n, int *x) {
  VECTORIZE_OVER(i, n);
    OFFLOADCC_INDEPENDENT;
    EACH(DECLARE) DECLARE(12, 13)
    int own = 2 * i;
    for (int k = 0; k < 13 + i % 3; ++k) {
      EACH(SHIFT)
      p12 = k % 2 ? x + i : &own;
      v12 = i + k;
    }
    nothing();
    x[i] = *p0 + 100 * v0;
  END_VECTORIZE;
}

int main(void) {
  int x[41];
  for (int i = 0; i < 41; ++i)
    x[i] = i % 5;
  shift(41, x);
  for (int i = 0; i < 41; ++i)
    printf("%d\n", x[i]);
}
