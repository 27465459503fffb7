// Each canonical form of a loop, with the data-sharing clauses. All of them are offloaded.
// RUN: %check-targets --launches 20 %s -- -fopenmp --offload-parallel -w
// RUN: offloadcc -O2 -fopenmp --offload-parallel -Rpass=offload -w -c %s -o %t.o 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not="stays on the host"
// CHECK-COUNT-21: is offloaded to cpu_openmp, opencl, cuda
#include <stdio.h>
#include <stddef.h>

enum { N = 700 };
static long a[N], grid[20][30];

static void show(const char *what, long more) {
  unsigned long sum = 0;
  for (int i = 0; i < N; i++)
    sum = sum * 31 + a[i], a[i] = i % 5;
  for (int i = 0; i < 600; i++)
    sum = sum * 31 + grid[i / 30][i % 30];
  printf("%s %lu %ld\n", what, sum, more);
}

static void forms(int from, int to, int step, size_t size) {
#pragma omp parallel for
  for (int i = from; i <= to; i += step)
    a[i] += i;
  show("up", 0);
#pragma omp parallel for
  for (long i = to; from < i; i = i - step)
    a[i] += i;
  show("down", 0);
#pragma omp parallel for
  for (unsigned i = to; i != 0; --i)
    a[i] += i;
  show("unequal", 0);
#pragma omp parallel for
  for (size_t i = from; i < size; i = 3 + i)
    a[i] += i;
  show("size", 0);
#pragma omp parallel for
  for (long *p = a + to; p >= a + from; p += -2)
    *p += p - a;
  show("pointer", 0);
#pragma omp parallel for
  for (signed char c = -100; c < 100; c++)
    a[c + 100] = c;
  show("char", 0);
#pragma omp parallel for
  for (int i = -from; i < (unsigned)to; i++)
    a[i + from] = 1;
  show("unsigned bound", 0);
#pragma omp parallel for
  for (unsigned i = to; i > 1; i += -step)
    a[i] += i;
  show("unsigned step", 0);
}

static void nests(int rows, int columns) {
  int i = -1, j = -1;
#pragma omp parallel for collapse(2) lastprivate(i, j)
  for (i = 1; i < rows; i += 2)
    for (j = columns - 1; j > 0; j--)
      grid[i][j] += i * j;
  show("rectangle", 100 * i + j);
#pragma omp parallel for collapse(2)
  for (i = 0; i < rows; i++)
    for (j = i; j < columns; j++)
      grid[i][j] += i + j;
  show("triangle", 100 * i + j);
#pragma omp parallel for collapse(2)
  for (i = 0; i < rows; i++) {
    int base = 3 * i;
    for (j = 0; j < columns; j++)
      grid[i][j] -= base;
  }
  show("imperfect", 100 * i + j);
}

static void clauses(int n) {
  int t = 7, window[3] = {1, 2, 3}, row[8], last = -1, k = 5;
#pragma omp parallel for private(t, row) firstprivate(window) lastprivate(last)
  for (int i = 0; i < n; i++) {
    for (t = 0; t <= i % 8; t++)
      row[t] = i + t;
    a[i] = row[i % 8] + window[i % 3];
    last = i * 2;
  }
  show("private", 1000 * t + last);
#pragma omp parallel for linear(k : 2)
  for (int i = 0; i < n / 3; i++) {
    a[k] = i;
  }
  show("linear", k);
  int i = -1;
#pragma omp simd
  for (i = 0; i < n; i++)
    a[i] *= 3;
  show("simd", n ? i : 0);
  t = 4;
#pragma omp target
  {
    t += 1;
    a[t] = 99;
  }
  show("target", t);
#pragma omp target data map(tofrom : a)
  {
    int shift = n / 2;
#pragma omp target teams loop
    for (int i = 0; i < n; i++)
      a[i] += shift;
  }
#pragma omp target data map(tofrom : a)
#pragma omp target parallel for if (n > 10) num_threads(n % 2 + 2)
  for (int i = 0; i < n; i++)
    a[i] *= 2;
  show("data", 0);
}

static void reductions(int n) {
  long sum = 5, least = 1000, bins[7] = {1};
  int all = 1, *section = (int[5]){0};
#pragma omp parallel for reduction(+ : sum, bins, section[1 : 3]) reduction(min : least) reduction(&& : all)
  for (int i = 0; i < n; i++) {
    sum += a[i];
    bins[i % 7] += 2;
    section[1 + i % 3]++;
    least = a[i] - i < least ? a[i] - i : least;
    all = all && a[i] < 5;
  }
  show("reduction", sum + least + bins[0] + section[2] + all);
  // A thread's copy starts as the identity, whatever the loop then does with it.
  int changed = 2, mask = 4, any = 5;
#pragma omp parallel for reduction(+ : changed) reduction(| : mask) reduction(|| : any)
  for (int i = 0; i < n; i++)
    if (i == 3)
      changed = mask = any = 1;
  show("assigned", 100 * changed + 10 * mask + (n ? any : 0));
  long best = -1, at = -1;
#pragma omp parallel for
  for (int i = 0; i < n; i++) {
    long score = i * 7919 % 1009;
#pragma omp critical(best)
    if (score > best)
      best = score, at = i;
  }
  show("critical", 10000 * best + at);
}

static void scale(int rows, int columns, long matrix[rows][columns]) {
#pragma omp parallel for
  for (int i = 0; i < rows; i++) {
    long copy[columns];
    for (int j = 0; j < columns; j++)
      copy[j] = matrix[i][j];
    for (int j = 0; j < columns; j++)
      matrix[i][j] = 2 * copy[columns - 1 - j];
  }
}

int main(void) {
  forms(3, 652, 7, N);
  forms(9, 9, 2, 0);
  nests(20, 30);
  for (int n = 0; n <= N; n += N) {
    clauses(n);
    reductions(n);
  }
  scale(20, 30, grid);
  show("variable arrays", 0);
}
