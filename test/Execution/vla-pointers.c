// RUN: %check-targets %s

// Pointers to variable-length arrays need no storage, so every target has them.
#include "Inputs/results.h"
#include <stdlib.h>

static double dot(int n, int m, const double row[n], double matrix[n][m], int column) {
  double sum = 0;
  for (int k = 0; k < n; k++)
    sum += row[k] * matrix[k][column];
  return sum;
}

GPUKERN void multiply(int n, int m, int p, double a[n][m], double b[m][p], double c[n][p]) {
  VECTORIZE_OVER(i, n * p);
    c[i / p][i % p] = dot(m, p, a[i / p], b, i % p);
  END_VECTORIZE;
}

static long out[11][4];

GPUKERN void reshape(double *values) {
  VECTORIZE_OVER(i, 11);
    int width = 1 + i % 4;
    typedef double Row[width];
    double(*planes)[2][width + 1] = (void *)values;
    // A type keeps the size that it had at its declaration.
    width = 100;
    Row *rows = (Row *)values;
    rows++;
    out[i][0] = sizeof(Row) + 1000 * sizeof *planes;
    out[i][1] = rows[2][0];
    out[i][2] = planes[1][1][1];
    out[i][3] = (rows + i) - (Row *)values;
  END_VECTORIZE;
}

int main(void) {
  int n = 5, m = 7, p = 9;
  double(*a)[m] = malloc(sizeof(double[n][m]));
  double b[m][p], c[n][p];
  for (int k = 0; k < m; k++) {
    for (int row = 0; row < n; row++)
      a[row][k] = row * m + k;
    for (int column = 0; column < p; column++)
      b[k][column] = (k + 2 * column) % 5 - 1.5;
  }
  multiply(n, m, p, a, b, c);
  reshape(a[0]);
  PRINT_REAL_TABLE(c);
  PRINT_TABLE(out);
  free(a);
}
