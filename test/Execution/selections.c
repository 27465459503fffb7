// RUN: %check-targets %or-cpu-only %s -- -Werror
// RUN: %if thorough %{ %check-targets --gcc --targets cpu_openmp %s -- -Werror -O0 %}

// The place of a minimum or maximum, in the ways that C spells it. Values repeat, so ties matter.
#include "Inputs/results.h"
#include <stdbool.h>

#define MAX(a, b) ((a) > (b) ? (a) : (b))

enum { N = 150 };
static unsigned values[N];
static double reals[N], twice[N];

struct Hit {
  float distance;
  short side;
  bool front;
  const double *source;
  int corner[2];
};

static void ties(int n) {
  unsigned high = 0, low = -1, last_high = 0;
  unsigned char last_low = 255;
  long high_at = -1, low_at = -1, last_high_at = -1;
  int last_low_at = -1;
  VECTORIZE_OVER(i, n);
    if (values[i] > high) {
      high = values[i];
      high_at = i;
    }
    low_at = values[i] < low ? i : low_at;
    low = low < values[i] ? low : values[i];
    last_high_at = values[i] >= last_high ? i : last_high_at;
    last_high = MAX(last_high, values[i]);
    unsigned char small = values[i] % 2 ? 255 : values[i];
    if (small > last_low)
      continue;
    last_low = small;
    last_low_at = i;
  END_VECTORIZE;
  printf("%u %ld, %u %ld, %u %ld, %d %d\n", high, high_at, low, low_at, last_high, last_high_at,
         last_low, last_low_at);
}

static void companions(int n, float start) {
  struct Hit hit = {start, -1, false, 0, {7, 7}};
  double sum = 0;
  VECTORIZE_OVER(i, n);
    // The map writes, so it cannot run twice.
    twice[i] = 2 * reals[i];
    sum += values[i];
    float distance = reals[i];
    if (i % 3 != 0 && distance < hit.distance)
      hit = (struct Hit){distance, i % 5, values[i] % 2, &reals[i], {i, -i}};
    float other = -distance / 2;
    if (other < hit.distance) {
      if (i % 4 == 1)
        hit = (struct Hit){other, 9, true, &reals[i], {0, i}};
    }
  END_VECTORIZE;
  printf("%g %d %d %ld %d %d %g\n", hit.distance, hit.side, hit.front,
         hit.source ? hit.source - reals : -1, hit.corner[0], hit.corner[1], sum);
}

static void closest_pair(int n) {
  double best = INFINITY, farthest = 0;
  int a = -1, b = -1, c = -1, d = -1;
  VECTORIZE_OVER(i, n / 3);
    for (int j = i + 1; j < n / 3; j++) {
      double distance = fabs(reals[i] - reals[j]);
      if (distance < best)
        best = distance, a = i, b = j;
    }
  END_VECTORIZE;
  VECTORIZE_OVER(i, n / 30);
    VECTORIZE_OVER(j, n / 4);
      double distance = fabs(reals[i] - reals[j]);
      if (distance >= farthest)
        farthest = distance, c = i, d = j;
    END_VECTORIZE;
  END_VECTORIZE;
  printf("%g %d %d, %g %d %d\n", best, a, b, farthest, c, d);
}

static void lexicographic(int n) {
  double best = 1e9;
  unsigned best_id = 0;
  long at = -1;
  VECTORIZE_OVER(i, n);
    double d = floor(reals[i] / 4);
    unsigned id = values[i] % 4;
    if (d < best || (d == best && id > best_id))
      best = d, best_id = id, at = i;
  END_VECTORIZE;
  printf("%g %u %ld\n", best, best_id, at);
}

// Only the place is kept, and the key is looked up there.
static void looked_up(int n, const struct Hit *hits) {
  int low = 0, pivot = 0, any = -1;
  long high = 0;
  const struct Hit *nearest = hits;
  VECTORIZE_OVER(i, n);
    if (reals[i] < reals[low])
      low = i;
    high = values[i] >= values[high] ? i : high;
    if (hits[i].distance < nearest->distance)
      nearest = &hits[i];
  END_VECTORIZE;
  VECTORIZE_OVER(i, n / 10);
    if (fabs(reals[i * 10 + 1]) > fabs(reals[pivot * 10 + 1]))
      pivot = i;
    for (int j = i; j < i + i % 3; j++)
      if (any < 0 || reals[j] > reals[any])
        any = j;
  END_VECTORIZE;
  printf("%d %ld %ld %d %d\n", low, high, nearest - hits, pivot, any);
}

// These run again in order if they meet a NaN.
static void upset(int n, double start) {
  double peak = start, top = start, least = 0, any = 0;
  long peak_at = -1, top_at = -1, least_at = -1, count = 0;
  int any_at = -1;
  bool found = false;
  VECTORIZE_OVER(i, n);
    count++;
    peak_at = reals[i] > peak ? i : peak_at;
    peak = fmax(peak, reals[i]);
    if (reals[i] > top)
      top_at = i;
    top = MAX(top, reals[i]);
  END_VECTORIZE;
  VECTORIZE_OVER(i, n);
    if (i % 7 == 3 && (least_at < 0 || reals[i] < least))
      least = reals[i], least_at = i;
  END_VECTORIZE;
  VECTORIZE_OVER(i, n);
    if (reals[i] >= any || !found)
      any = reals[i], any_at = i, found = true;
  END_VECTORIZE;
  printf("%g %ld, %g %ld, %g %ld, %g %d, %ld\n", peak, peak_at, top, top_at, least, least_at, any,
         any_at, count);
}

// The second candidate looks like none, so the third replaces it.
static void vacant(int n, const double *x, double *best, int *id) {
  VECTORIZE_OVER(i, n);
    if (best && (*id == -1 || x[i] < *best))
      *best = x[i], *id = i - 2;
  END_VECTORIZE;
}

static void all(int n) {
  ties(n);
  companions(n, 1e9);
  companions(n, NAN);
  closest_pair(n);
  lexicographic(n);
  static struct Hit hits[N];
  for (int i = 0; i < N; i++)
    hits[i].distance = -reals[i];
  looked_up(n, hits);
  upset(n, -1e9);
  upset(n, NAN);
}

int main(void) {
  for (int i = 0; i < N; i++) {
    values[i] = i * 31 % 23;
    reals[i] = (i * 7919 % 41 - 20) / 2.0;
  }
  all(N);
  all(1);
  all(0);
  reals[3] = reals[N - 20] = NAN;
  all(N);

  static const double falling[] = {5, 1, 9, 7, 8};
  double best = 0;
  int id = -1;
  vacant(COUNT_OF(falling), falling, 0, 0);
  vacant(COUNT_OF(falling), falling, &best, &id);
  printf("%g %d\n", best, id);
}
