// In C, a `const int` is no constant expression, but its arrays and branches are known.
// RUN: %check-targets %s
#include <liboffload>
#include <stdio.h>

static const int ROWS = 3;

int main(void) {
  const int columns = 2 * ROWS, wide = 0;
  int out[20];
  VECTORIZE_OVER(i, 20);
    typedef int Row[columns + 1];
    Row tile[ROWS];
    for (int r = 0; r < ROWS; r++)
      for (int c = 0; c <= columns; c++)
        tile[r][c] = i * r + c;
    out[i] = tile[i % ROWS][columns] + sizeof tile;
    if (wide)
      out[i] = (__int128)out[i] << 70 >> 71;
  END_VECTORIZE;
  for (int i = 0; i < 20; i++)
    printf("%d\n", out[i]);
}
