// Arrays from outside the map that each iteration fills before it reads them. What the last
// iteration to store an element left there is part of the result.
// RUN: %check-targets %or-cpu-only %s --large
// RUN: %check-targets %s --targets opencl -- -DN=43
// RUN: offloadcc -O2 --offload-targets=cpu_openmp -Rpass=offload --emit-source=cpu_openmp %s -o %t 2>&1 | FileCheck %s
#include "Inputs/digest.h"
#include <string.h>

enum { Width = 7, LongWidth = 2066 };
static int x[N + LongWidth], y[N], work[Width + 2];
static char word[8] = "none";

// CHECK-DAG: scratch.c:[[#@LINE+2]]:{{.*}} map is vectorised
GPUKERN void dense(int n, int width, int *scratch) {
  VECTORIZE_OVER(i, n);
    for (int k = 0; k < width; k++)
      scratch[k] = x[i + k] - k;
    int sum = 0;
    for (int k = 0; k < width; k++)
      sum ^= scratch[k] * scratch[width - 1 - k];
    y[i] = sum;
  END_VECTORIZE;
}

GPUKERN void appended(int n, int width, int *scratch) {
  VECTORIZE_OVER(i, n);
    int length = 0;
    for (int k = 0; k < width; k++)
      if (x[i + k] % 3 == 0)
        scratch[length++] = x[i + k] + i;
    y[i] = 0;
    for (int k = 0; k < length; k++)
      y[i] += scratch[k] * (length - k);
  END_VECTORIZE;
}

GPUKERN void picked(int n, int *scratch) {
  VECTORIZE_OVER(i, n);
    scratch[0] = x[i];
    scratch[1] = -i;
    y[i] = scratch[x[i] & 1];
  END_VECTORIZE;
}

// Only some of the early iterations store at all.
GPUKERN void sometimes(int n, int width, int *scratch) {
  VECTORIZE_OVER(i, n);
    if (i < n / 2 && x[i] % 5 == 0) {
      for (int k = 0; k < width; k++)
        scratch[k] = i + k;
      for (int k = 0; k < width; k++)
        y[i] ^= scratch[k] << k;
    }
  END_VECTORIZE;
}

GPUKERN void beside_a_sum(int n, int width, int *scratch, long *total) {
  VECTORIZE_OVER(i, n);
    for (int k = 0; k < width; k++)
      scratch[k] = x[i + k];
    for (int k = 1; k < width; k++)
      scratch[k] += scratch[k - 1];
    for (int k = 0; k < width; k++)
      *total += scratch[k];
  END_VECTORIZE;
}

// Each iteration decides where to stop, and nothing is read.
GPUKERN void overwritten(int n, int *filled) {
  VECTORIZE_OVER(i, n);
    strcpy(word, i < n - 1 ? "earlier" : "last");
  END_VECTORIZE;
  VECTORIZE_OVER(i, n);
    for (int k = 0; k < x[i] % 5; k++)
      filled[k] = i;
  END_VECTORIZE;
}

// Data chooses the branch, but not the elements.
// CHECK-DAG: scratch.c:[[#@LINE+2]]:{{.*}} map is vectorised
GPUKERN void either_way(int n, int width, int *scratch) {
  VECTORIZE_OVER(i, n);
    for (int k = 0; k < width; k += 2)
      if (x[i + k] % 2)
        scratch[k] = x[i] * k;
      else
        scratch[k] = -i;
    for (int k = 0; k < width; k += 2)
      y[i] += scratch[k];
  END_VECTORIZE;
}

// Data chooses where a loop ends, and so the last iteration may store less than another.
GPUKERN void until_found(int n, int width, int *scratch) {
  VECTORIZE_OVER(i, n);
    scratch[0] = i;
    for (int k = 1; k < width && x[i + k] % 4; k++)
      scratch[k] = i + k;
  END_VECTORIZE;
}

// The Thomas algorithm. Every pivot is two, so nothing is rounded.
// CHECK-DAG: scratch.c:[[#@LINE+2]]:{{.*}} map is vectorised
GPUKERN void tridiagonal(int n, int m, double (*rhs)[Width], double *upper, double *forward) {
  VECTORIZE_OVER(i, n);
    upper[0] = -0.5;
    forward[0] = rhs[i][0] / 2;
    for (int k = 1; k < m; k++) {
      const double pivot = 2.5 + upper[k - 1];
      upper[k] = -1 / pivot;
      forward[k] = (rhs[i][k] + forward[k - 1]) / pivot;
    }
    rhs[i][m - 1] = forward[m - 1];
    for (int k = m - 2; k >= 0; k--)
      rhs[i][k] = forward[k] - upper[k] * rhs[i][k + 1];
  END_VECTORIZE;
}

int main(void) {
  FILL(x, mixed(i) % 1000);
  FILL(work, -1);
  AFTER(dense(N, Width, work + 1), y), SHOW(work);
  AFTER(appended(N, Width, work + 1), y), SHOW(work);
  AFTER(picked(N, work + 1), y), SHOW(work);
  AFTER(sometimes(N, Width, work + 1), y), SHOW(work);
  long total = 5;
  AFTER(beside_a_sum(N, Width, work + 1, &total), total), SHOW(work);
  AFTER(overwritten(N, work), word), SHOW(work);

  AFTER(either_way(N, Width, work + 1), y), SHOW(work);
  AFTER(until_found(N, Width, work + 1), work);

  // Around the most that a variable holds.
  static int wide[LongWidth];
  for (int width = LongWidth - 4; N > 100 && width <= LongWidth; width++)
    AFTER(dense(40, width, wide), y), SHOW(wide);

  static double rhs[N][Width], upper[Width], forward[Width];
  for (int row = 0; row < N; row++)
    FILL(rhs[row], x[row + i]);
  AFTER(tridiagonal(N, Width, rhs, upper, forward), rhs), SHOW(upper), SHOW(forward);
}
