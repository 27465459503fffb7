// Just enough work, so that Oclgrind can look for races.
// RUN: %check-targets --gcc %s
// RUN: offloadcc -O2 -Rpass=offload -c %s -o %t.o 2>&1 | grep 'as a map' | count 3
#include <liboffload>
#include <stdio.h>

enum { N = 90 };
static int grid[N][N];
static struct {
  int x, y;
} points[N * N];

int main(void) {
  long sum = 0;
  int n = N * N;
  __blockingoffload {
    int i, j;
    for (i = 0; i < N; i++)
      for (j = 0; j < N; j++)
        grid[i][j] = (i * j + 3 * i) % 17;
    for (i = n - 1; i >= 0; i--) {
      points[i].x = grid[i % N][i / N];
      points[i].y += i;
    }
    sum = i + j;
    for (i = 0; i < n; i++)
      sum += points[i].x * points[i].y % 5;
  }
  printf("%ld\n", sum);
}
