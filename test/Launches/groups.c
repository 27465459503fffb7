// Reductions, running results and histograms around the sizes of a warp, a group and a tile.
// RUN: %check-targets --targets opencl,cuda %s
// RUN: %check-targets --targets opencl,cuda --large %s -- -DLARGE
#include <liboffload>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

GPUKERN void reduce(int n, const int *x, const double *y, long *out) {
  long sum = 0;
  signed char small = 0;
  int least = 1 << 30, at = -1;
  const int *last = 0;
  double most = -1;
  VECTORIZE_OVER(i, n);
    sum += x[i];
    small ^= (signed char)x[i];
    if (x[i] < least)
      least = x[i], at = i;
    most = most > y[i] ? most : y[i];
  END_VECTORIZE;
  // A pointer cannot be shuffled, and a smaller group has fewer warps.
  VECTORIZE_OVER(i, n);
    OFFLOADCC_SCHEDULE(group_size, 48);
    if (x[i] % 7 == 0)
      last = x + i;
  END_VECTORIZE;
  out[0] = sum, out[1] = small, out[2] = at, out[3] = last ? last - x : -1, out[4] = most == most ? most : -2;
}

GPUKERN void run(int n, const int *restrict x, long *restrict before, int *restrict kept, long *out) {
  long total = 5;
  int count = 0, most = 3;
  VECTORIZE_OVER(i, n);
    before[i] = total + most;
    total += x[i];
    if (x[i] > most)
      most = x[i];
    if (x[i] % 3)
      continue;
    kept[count++] = i;
  END_VECTORIZE;
  out[0] = total, out[1] = count, out[2] = most;
}

// The second array is larger than a group's cache, and the third has no cache left.
GPUKERN void bin(int n, const int *restrict x, int *restrict few, double *restrict many,
                 long *restrict most) {
  VECTORIZE_OVER(i, n);
    few[x[i] % 5]++;
    many[x[i] * 7] += 0.5;
    if (i > most[x[i] % 3])
      most[x[i] % 3] = i;
  END_VECTORIZE;
}

// Two caches and the partial results fit a group's memory, and the caches are emptied before the code
// that follows, even if one group runs the whole map.
struct View {
  int *data;
};
static int *at(const struct View *view, int i) { return view->data + i; }
GPUKERN void crowded(const int *restrict x, int *restrict few, float *restrict other, int *restrict y,
                     long *restrict out) {
  const struct View view = {y};
  double sums[8] = {0};
  VECTORIZE_OVER(i, 30);
    few[x[i] & 3]++;
    other[x[i] & 3] += 1;
    sums[0] += 1, sums[1] += 2, sums[2] += 3, sums[3] += 4, sums[4] += 5, sums[5] += 6, sums[6] += 7, sums[7] += i;
  END_VECTORIZE;
  VECTORIZE_OVER(i, 31);
    few[x[i] & 3]++;
    *at(&view, i) = i;
  END_VECTORIZE;
  out[0] = few[1] + other[1] + sums[0] + sums[1] + sums[2] + sums[3] + sums[4] + sums[5] + sums[6] + sums[7];
}

#define DIGEST(array, count) ({ unsigned long h = 0; for (int k = 0; k < count; k++) h = h * 31 + (long)(2 * array[k]); h; })

int main(void) {
#ifdef LARGE
  const int counts[] = {2048 * 256 + 77};
#else
  const int counts[] = {0, 1, 33, 256, 257, 2051};
#endif
  for (unsigned c = 0; c < sizeof counts / sizeof *counts; c++) {
    const int n = counts[c];
    int *x = malloc(4 * n + 4), *kept = malloc(4 * n + 4), *few = calloc(5, 4);
    double *y = malloc(8 * n + 8), *many = calloc(7000, 8);
    long *before = malloc(8 * n + 8), *out = malloc(40), *most = calloc(3, 8);
    for (int i = 0; i < n; i++)
      x[i] = (i + 3) * 2654435761u % 1000, y[i] = i == n / 2 ? NAN : n - i;
    reduce(n, x, y, out);
    printf("%d: %ld %ld %ld %ld %ld\n", n, out[0], out[1], out[2], out[3], out[4]);
    run(n, x, before, kept, out);
    printf("%ld %ld %ld %lx %lx\n", out[0], out[1], out[2], DIGEST(before, n), DIGEST(kept, out[1]));
    bin(n, x, few, many, most);
    printf("%lx %lx %lx\n", DIGEST(few, 5), DIGEST(many, 7000), DIGEST(most, 3));
    if (n == 33) {
      crowded(x, few, calloc(4, 4), kept, out);
      printf("%ld\n", out[0]);
    }
  }
}
