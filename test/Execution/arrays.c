// RUN: %check-targets %s

// Multi-dimensional and private arrays, and arithmetic on pointers into them.
#include "Inputs/results.h"

enum { N = 19 };
static int cube[N][3][4];
static long out[N][9];

static int trace(int matrix[][4], int rows) {
  int sum = 0;
  for (int k = 0; k < rows; k++)
    sum += matrix[k][k];
  return sum;
}

static void sort(short *first, short *last) {
  for (short *next = first + 1; next < last; next++)
    for (short *p = next; p != first && p[-1] > *p; p--) {
      const short held = *p;
      *p = p[-1];
      p[-1] = held;
    }
}

static int last_of(int (*row)[4]) { return (*row)[sizeof *row / sizeof **row - 1]; }

int main(void) {
  VECTORIZE_OVER(i, N);
    int own[3][4];
    for (int row = 0; row < 3; row++)
      for (int column = 0; column < 4; column++) {
        own[row][column] = i * row - column;
        cube[i][row][column] = 100 * i + 10 * row + column;
      }
    own[i % 3][i % 4] = 77;

    short keys[7];
    for (int k = 0; k < 7; k++)
      keys[k] = (i + 3) * (k + 5) * 37 % 23;
    sort(keys, keys + 1 + i % 7);

    unsigned char histogram[5] = {0};
    for (int k = 0; k < 7; k++)
      histogram[keys[k] % 5]++;

    int(*rows)[4] = cube[i] + 2;
    const int *end = &own[1][4];
    long *r = out[i];
    *r++ = trace(own, 3);
    *r++ = trace(cube[i], 1 + i % 3);
    *r++ = last_of(&own[i % 3]) + last_of(rows - 1);
    *r++ = *(*(rows - i % 3) + 1);
    *r++ = (i % 4)[own[2]];
    *r++ = end[-1 - i % 4] + (end - own[1]);
    *r++ = (rows - cube[i]) + 10 * (&cube[i] - cube) + 1000 * (rows > cube[i]);
    *r++ = keys[0] + 100 * keys[3] + 10000 * keys[6];
    *r++ = histogram[i % 5];
  END_VECTORIZE;
  PRINT_TABLE(out);
  PRINT_TABLE(cube[N - 1]);
}
