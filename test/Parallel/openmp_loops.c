// Host OpenMP as people write it.
// RUN: %check-targets --launches 6 %s -- -fopenmp --offload-parallel -w
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
enum { N = 300 };
static int weight(int i, int j) { return (i * 7 + j * 3) % 11; }
int main(void) {
  int(*grid)[N] = calloc(N, sizeof *grid), *rows = calloc(N, sizeof(int));
  int i, j, t, last = -1, offset = 2, counts[13] = {0};
  long sum = 0;
#pragma omp parallel for collapse(2) private(t) firstprivate(offset) schedule(dynamic, 4)
  for (i = 1; i < N - 1; i++)
    for (j = 1; j <= N - 2; j++) {
      t = weight(i, j);
      grid[i][j] = t + offset;
    }
#pragma omp parallel for private(j) reduction(+ : sum, counts[:13]) lastprivate(last)
  for (i = N - 1; i >= 0; i -= 2) {
    for (j = 0; j < N; j++) sum += grid[i][j], counts[grid[i][j]]++;
    last = i;
  }
  // Scratch for each thread, and a reduction by hand.
  int largest = 0;
#pragma omp parallel
  {
    int *scratch = malloc(N * sizeof(int)), mine = 0;
#pragma omp for nowait
    for (int r = 0; r < N; r++) {
      for (int c = 0; c < N; c++) scratch[c] = grid[c][r] * c;
      for (int c = 1; c < N; c++) rows[r] += scratch[c] % 5 * scratch[c - 1] % 7;
      if (rows[r] > mine) mine = rows[r];
    }
#pragma omp critical
    if (mine > largest) largest = mine;
    free(scratch);
  }
  int *partial = calloc(omp_get_max_threads(), sizeof(int)), odd = 0;
#pragma omp parallel for
  for (int r = 0; r < N; r++) partial[omp_get_thread_num()] += rows[r] & 1;
  for (int p = 0; p < omp_get_max_threads(); p++) odd += partial[p];
  int bins[4] = {0};
#pragma omp parallel
  {
#pragma omp for
    for (int r = 0; r < N; r++) rows[r] *= 3;
#pragma omp single
    rows[0] = 1;
#pragma omp for
    for (int r = 0; r < N; r++) {
#pragma omp atomic
      bins[rows[r] % 4] += 1;
    }
  }
#pragma omp parallel for simd
  for (int *p = rows; p != rows + N; ++p) *p += 1;
  printf("%ld %d %d %d %d %d %d\n", sum, counts[5], last, largest, odd, bins[1], rows[9]);
}
