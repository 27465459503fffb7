// RUN: %check-targets %s -- -Werror

// Nests that are collapsed, and nests that only look as if they could be.
#include "Inputs/results.h"

enum { ROWS = 5, COLUMNS = 37 };
static long grid[ROWS][COLUMNS], by_row[ROWS], by_column[COLUMNS];
static int asked;

static int counted(int count) { return asked++, count; }

GPUKERN void nest(int planes, int rows, const int *columns, long *results) {
  long sum = 0, last = -1, hit = -1, temporary;
  VECTORIZE_OVER(p, planes);
    VECTORIZE_OVER(r, rows);
      VECTORIZE_OVER(c, *columns);
        temporary = 10000 * p + 100 * r + c;
        last = temporary;
        if ((r + c) % 3 == 0)
          continue;
        sum += temporary;
        if (c == 2)
          hit = temporary;
      END_VECTORIZE;
    END_VECTORIZE;
  END_VECTORIZE;
  results[0] = sum, results[1] = last, results[2] = hit;
}

GPUKERN void loops(int rows, int columns, long *triangle) {
  VECTORIZE_OVER(r, rows);
    VECTORIZE_OVER(c, columns);
      grid[r][c] = r * c + 1;
    END_VECTORIZE;
  END_VECTORIZE;
  VECTORIZE_OVER(r, rows);
    VECTORIZE_OVER(c, columns);
      by_row[r] += grid[r][c];
    END_VECTORIZE;
  END_VECTORIZE;
  VECTORIZE_OVER(r, rows);
    VECTORIZE_OVER(c, COLUMNS);
      by_column[c] += grid[r][c];
    END_VECTORIZE;
  END_VECTORIZE;
  VECTORIZE_OVER(r, rows);
    VECTORIZE_OVER(c, r);
      *triangle += grid[r][c];
    END_VECTORIZE;
  END_VECTORIZE;
  VECTORIZE_OVER(r, rows);
    VECTORIZE_OVER(c, counted(columns));
      grid[r][c]++;
    END_VECTORIZE;
  END_VECTORIZE;
}

int main(void) {
  const int sizes[][3] = {{2, 3, 37}, {1, 2, 64}, {3, 7, 3}, {-2, -3, 5}, {2, -3, -5}, {2, 2, 0}};
  long results[3], triangle = 0;
  for (int k = 0; k < COUNT_OF(sizes); k++) {
    nest(sizes[k][0], sizes[k][1], sizes[k][0] < 0 ? NULL : &sizes[k][2], results);
    PRINT_INTEGERS(results, 3);
  }
  loops(ROWS, COLUMNS, &triangle);
  PRINT_TABLE(grid);
  PRINT_INTEGERS(by_row, ROWS);
  PRINT_INTEGERS(by_column, COLUMNS);
  printf("%ld %d\n", triangle, asked);
}
