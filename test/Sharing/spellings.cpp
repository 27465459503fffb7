// Other ways to write a compaction, a search, a sweep or a stride. No map runs in order.
// RUN: %check-targets %or-cpu-only %s --large
// RUN: %if thorough %{ %check-targets %s --targets opencl -- -DN=203 %}
#include "Inputs/digest.h"
#include <algorithm>
#include <cmath>

static int x[N], y[2 * N + 2];
static double real[N], out[N];

GPUKERN int by_pointer(int n, const int *from, int *to) {
  int *next = to;
  VECTORIZE_OVER(i, n);
    if (from[i] % 3 == 0) *next++ = from[i];
    else if (from[i] % 5 == 0) { *next++ = i; *next++ = -i; }
  END_VECTORIZE;
  return next - to;
}

// The last iteration's store stays, even if it is not kept.
GPUKERN int branchless(int n, int least, const int *from, int *to) {
  int kept = 0;
  VECTORIZE_OVER(i, n);
    to[kept] = from[i];
    kept += from[i] >= least;
  END_VECTORIZE;
  return kept;
}

GPUKERN int sifted(int n, const int *from, int *to, int *odd) {
  int kept = 0;
  VECTORIZE_OVER(i, n);
    if (from[i] < 300) continue;
    to[kept++] = i;
    *odd += from[i] & 1;
  END_VECTORIZE;
  return kept;
}

// All but the updates runs in lanes.
GPUKERN int with_lanes(int n, const double *from, const int *sizes, double *to, int *bins) {
  int kept = 0, most = 0;
  VECTORIZE_OVER(i, n);
    const double root = std::sqrt(from[i]);
    bins[(int)root / 8]++;
    most = std::max(most, (int)root + (int)(i % 7));
    if (sizes[i] % 4 == 0) continue;
    to[kept++] = root;
  END_VECTORIZE;
  return kept + most;
}

GPUKERN int first_match(int n, int wanted, const int *from, int at) {
  VECTORIZE_OVER(i, n);
    if (at < 0 && from[i] == wanted) at = i;
  END_VECTORIZE;
  return at;
}

GPUKERN int first_found(int n, int least, const int *from) {
  bool found = false;
  int value = -1, at = -1;
  VECTORIZE_OVER(i, n);
    if (from[i] > least && !found) { found = true; value = from[i]; at = i; }
  END_VECTORIZE;
  return 1000 * at + value + found;
}

GPUKERN void axpy(int n, const int *from, int step, int *to, int stride) {
  VECTORIZE_OVER(i, n);
    to[i * stride] += 3 * from[i * step];
  END_VECTORIZE;
}

GPUKERN void odd_even(int n, int phase, int *a) {
  VECTORIZE_OVER(i, n - 1);
    if (i % 2 == phase && a[i] > a[i + 1]) std::swap(a[i], a[i + 1]);
  END_VECTORIZE;
}

GPUKERN void red_black(int width, int height, int colour, int *u) {
  VECTORIZE_OVER(row, height - 2);
    VECTORIZE_OVER(column, width - 2);
      int *at = u + (row + 1) * width + column + 1;
      if (((row + column) & 1) == colour) *at = (*at + at[-1] + at[1] + at[-width] + at[width]) / 5;
    END_VECTORIZE;
  END_VECTORIZE;
  VECTORIZE_OVER(i, width * height);
    const int row = i / width, column = i % width;
    if (row == 0 || row == height - 1 || column == 0 || column == width - 1) continue;
    if ((row + column + colour) % 2) u[i] = (u[i - 1] + u[i + 1] + u[i - width] + u[i + width]) / 4;
  END_VECTORIZE;
}

GPUKERN void packed_triangle(int n, const int *from, int *to) {
  VECTORIZE_OVER(i, n);
    for (int j = 0; j <= i; j++) to[i * (i + 1) / 2 + j] += from[i] * from[j];
  END_VECTORIZE;
}

int main() {
  FILL(x, mixed(i) % 1000);
  FILL(real, x[i] * x[i]);
  int odd = 0;
  AFTER(printf("%d\n", by_pointer(N, x, y)), y);
  for (int least : {0, 700, 999, 1000})
    AFTER(printf("%d\n", branchless(N, least, x, y)), y);
  AFTER(printf("%d\n", sifted(N, x, y, &odd)), y);
  AFTER(printf("%d %d\n", with_lanes(N, real, x, out, y), odd), y), SHOW(out);
  for (int wanted : {x[0], x[N / 2], x[N - 1], 1000})
    printf("%d %d %d\n", first_match(N, wanted, x, -1), first_match(N, wanted, x, 5),
           first_found(N, wanted, x));
  FILL(y, mixed(i) % 1000);
  AFTER(axpy(N, x + N - 1, -1, y, 2), y);
  AFTER(axpy(N, x, 1, y + 2 * N, -2), y);
  for (int colour : {0, 1}) {
    AFTER(odd_even(N, colour, y), y);
    AFTER(red_black(13 + colour, N / 14, colour, y), y);
  }
  AFTER(packed_triangle(19, x, y), y);
}
