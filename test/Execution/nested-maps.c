// RUN: %check-targets %s

// Maps inside maps, perfectly nested and not.
#include "Inputs/results.h"

static long grid[9][13], cube[3][4][5], triangle[11][12];

GPUKERN void nest(int rows, int columns) {
  VECTORIZE_OVER(row, rows);
    VECTORIZE_OVER(column, columns);
      if (row == column)
        continue;
      grid[row][column] += 100 * row + column;
    END_VECTORIZE;
  END_VECTORIZE;
}

int main(void) {
  nest(9, 13);
  nest(4, 0);
  // The product of the counts is positive, and still nothing runs.
  nest(-2, -3);
  PRINT_TABLE(grid);

  VECTORIZE_OVER(x, 3);
    VECTORIZE_OVER(y, 4);
      VECTORIZE_OVER(z, 5);
        cube[x][y][z] = 100 * x + 10 * y + z;
      END_VECTORIZE;
    END_VECTORIZE;
  END_VECTORIZE;
  for (int x = 0; x < 3; x++)
    PRINT_TABLE(cube[x]);

  VECTORIZE_OVER(row, 11);
    long squares[11];
    VECTORIZE_OVER(k, row + 1);
      squares[k] = k * k + row;
    END_VECTORIZE;
    VECTORIZE_OVER(k, row + 1);
      if (k % 4 == 3)
        continue;
      triangle[row][k] = squares[row - k];
    END_VECTORIZE;
    triangle[row][11] = triangle[row][0] + triangle[row][row];
  END_VECTORIZE;
  PRINT_TABLE(triangle);
}
