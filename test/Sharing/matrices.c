// Iterations that only their rows and columns together keep apart. None is inspected.
// RUN: %check-targets %s
// RUN: offloadcc -Rpass=offload --emit-source=cpu_openmp %s -o /dev/null 2>&1 | not grep inspects
#include "Inputs/digest.h"

enum { SIDE = 23 };
static int a[SIDE * SIDE], b[SIDE][SIDE], x[SIDE];

GPUKERN void transpose(int n, int *m) {
  VECTORIZE_OVER(i, n);
    for (int j = 0; j < i; j++) {
      const int old = m[i * n + j];
      m[i * n + j] = m[j * n + i];
      m[j * n + i] = old;
    }
  END_VECTORIZE;
}

GPUKERN void symmetric(int n, int pitch, const int *from, int *m) {
  VECTORIZE_OVER(i, n);
    for (int j = i; j < n; j++) m[i * pitch + j] = m[j * pitch + i] = from[i] - 2 * from[j];
  END_VECTORIZE;
}

GPUKERN void mirror(int (*m)[SIDE]) {
  VECTORIZE_OVER(i, SIDE);
    VECTORIZE_OVER(j, SIDE);
      if (j > i) m[j][i] = m[i][j];
    END_VECTORIZE;
  END_VECTORIZE;
}

GPUKERN void wavefront(int n, int diagonal, int *m) {
  VECTORIZE_OVER(i, diagonal - 1);
    const int row = i + 1, column = diagonal - row;
    m[row * n + column] += m[(row - 1) * n + column] + m[row * n + column - 1] - m[(row - 1) * n + column - 1];
  END_VECTORIZE;
}

GPUKERN void eliminate(int n, int k, int *m) {
  VECTORIZE_OVER(r, n - k - 1);
    const int i = k + 1 + r;
    for (int j = k + 1; j < n; j++) m[i * n + j] -= m[i * n + k] % 7 * m[k * n + j];
  END_VECTORIZE;
}

GPUKERN void every_other(int n, int colour, int *u) {
  VECTORIZE_OVER(row, n - 2);
    for (int column = 1 + (row + colour) % 2; column < n - 1; column += 2) {
      int *at = u + (row + 1) * n + column;
      *at = (at[-1] + at[1] + at[-n] + at[n]) / 4;
    }
  END_VECTORIZE;
}

GPUKERN void butterflies(int n, int half, int *v) {
  VECTORIZE_OVER(k, n / 2);
    const int low = k / half * 2 * half + k % half, other = v[low + half];
    v[low + half] = v[low] - other;
    v[low] += other;
  END_VECTORIZE;
}

int main(void) {
  FILL(a, mixed(i) % 1000);
  FILL(x, mixed(i) % 100);
  AFTER(transpose(SIDE, a), a);
  AFTER(symmetric(SIDE - 2, SIDE, x, a), a);
  for (int i = 0; i < SIDE * SIDE; i++) b[i / SIDE][i % SIDE] = i;
  AFTER(mirror(b), b);
  for (int diagonal = 2; diagonal < SIDE; diagonal += 9) AFTER(wavefront(SIDE, diagonal, a), a);
  AFTER(eliminate(SIDE, 3, a), a);
  for (int colour = 0; colour < 2; colour++) AFTER(every_other(SIDE - colour, colour, a), a);
  for (int half = 1; half < 512; half *= 8) AFTER(butterflies(512, half, a), a);
}
