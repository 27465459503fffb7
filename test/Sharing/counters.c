// Running results whose step takes a loop, counters that fall, and several in one map.
// RUN: %check-targets %or-cpu-only %s --large
// RUN: %check-targets %s --targets opencl -- -DN=203
#include "Inputs/digest.h"

static int x[N + 8], y[8 * N], z[8 * N];
static double real[N];

GPUKERN int offsets(int n, const int *from, int *to) {
  int total = 3;
  VECTORIZE_OVER(i, n);
    to[i] = total;
    for (int k = 0; k < from[i] % 8; k++) total += from[i + k] - 500;
  END_VECTORIZE;
  return total;
}

GPUKERN int expand(int n, const int *from, int *to) {
  int used = 0;
  VECTORIZE_OVER(i, n);
    for (int k = 0; k < from[i] % 8; k++) to[used++] = i - k;
  END_VECTORIZE;
  return used;
}

GPUKERN int whole_runs(int n, const int *from, int *to) {
  int used = 0;
  VECTORIZE_OVER(i, n);
    for (int k = 0; k < from[i] % 8; k++) to[used + k] = i + k;
    used += from[i] % 8;
  END_VECTORIZE;
  return used;
}

GPUFUN void append(int *list, int *count, int a, int b) {
  list[2 * *count] = a;
  list[2 * *count + 1] = b;
  ++*count;
}

GPUKERN int neighbours(int n, const int *from, int *start, int *list) {
  int pairs = 0, farthest = 0;
  VECTORIZE_OVER(i, n);
    start[i] = pairs;
    if (from[i] < 100) continue;
    for (int j = i + 1; j < i + 5; j++) {
      if (from[j] > from[i]) append(list, &pairs, i, j);
      if (from[j] - from[i] > farthest) farthest = from[j] - from[i];
    }
  END_VECTORIZE;
  return pairs + farthest;
}

GPUKERN int up_to_capacity(int n, int capacity, const int *from, int *to) {
  int used = 0;
  VECTORIZE_OVER(i, n);
    for (int k = 0; k < from[i] % 4; k++) {
      if (used < capacity) to[used] = i;
      used++;
    }
  END_VECTORIZE;
  return used;
}

GPUKERN int slow_to_settle(int n, const int *from, int *to) {
  int kept = 0;
  VECTORIZE_OVER(i, n);
    int steps = 0;
    for (int v = from[i]; v > 1; v /= 2) steps += v & 1;
    if (steps > 4) to[kept++] = i;
  END_VECTORIZE;
  return kept;
}

GPUKERN int partition(int n, int pivot, const int *from, int *to) {
  int low = 0, high = n;
  VECTORIZE_OVER(i, n);
    if (from[i] < pivot) to[low++] = from[i];
    else to[--high] = from[i];
  END_VECTORIZE;
  return low + high;
}

GPUKERN int from_the_end(int n, const int *from, int *to, int *end) {
  size_t last = 2 * n;
  VECTORIZE_OVER(i, n);
    if (from[i] % 3 == 0) *--end = i;
    if (from[i] % 2) { to[last--] = i; to[last--] = from[i]; }
  END_VECTORIZE;
  return last + *end;
}

GPUKERN void integer_and_real(int n, const int *from, double *to) {
  int most = 0;
  double sum = 0;
  VECTORIZE_OVER(i, n);
    const int height = from[i] + i;
    most = height > most ? height : most;
    to[i] = (sum += from[i]) + most;
  END_VECTORIZE;
}

int main(void) {
  FILL(x, mixed(i) % 1000);
  AFTER(printf("%d\n", offsets(N, x, y)), y);
  AFTER(printf("%d\n", expand(N, x, y)), y);
  AFTER(printf("%d\n", whole_runs(N, x, y)), y);
  AFTER(printf("%d\n", neighbours(N, x, y, z)), y), SHOW(z);
  AFTER(printf("%d\n", up_to_capacity(N, N, x, y)), y);
  AFTER(printf("%d\n", slow_to_settle(N, x, y)), y);
  for (int pivot = 0; pivot <= 1000; pivot += 500)
    AFTER(printf("%d\n", partition(N, pivot, x, y)), y);
  AFTER(printf("%d\n", from_the_end(N, x, y, z + N)), y), SHOW(z);
  AFTER(integer_and_real(N, x, real), real);
}
