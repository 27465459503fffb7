// RUN: %check-targets %s
// An array keeps the length that it was declared with, whatever has changed since.
#include <stdio.h>
#include <xobjects/headers/common.h>

static int calls;
static int next(void) { return ++calls + 2; }

static void fill(const int *rows, int *columns, double table[*rows][*columns]) {
  int deep[2][next()][3];
  typedef double Row[*columns];
  *columns = 1;
  long size = 0;
  __blockingoffload {
    VECTORIZE_OVER(i, *rows);
      table[i][2] = i + 1;
    END_VECTORIZE;
    __auto_type same = table;
    same[1][0] = 5;
    ((Row *)table)[2][0] = 6;
    deep[1][1][1] = 7;
    size = sizeof deep + 1000 * sizeof *table;
  }
  printf("%ld %d %d\n", size, deep[1][1][1], calls);
}

int main(void) {
  int rows = 3, columns = 4;
  double table[3][4] = {0};
  fill(&rows, &columns, table);
  for (int i = 0; i < 12; ++i)
    printf("%g\n", table[i / 4][i % 4]);
}
