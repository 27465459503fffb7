// Results that iterations read while they still grow.
// RUN: %check-targets %or-cpu-only %s --large
// RUN: %check-targets %s --targets opencl -- -DN=203
#include "Inputs/digest.h"
#include <algorithm>

static int x[N], y[3 * N];
static double rising[N], z[N];

static void sums() {
  int before = 7;
  unsigned parity = 1, product = 3;
  VECTORIZE_OVER(i, N);
    y[i] = before;
    before += x[i] - 500;
  END_VECTORIZE;
  SHOW(y), SHOW(before);
  VECTORIZE_OVER(i, N);
    parity ^= x[i];
    product *= 2 * x[i] + 1;
    y[i] = parity + product;
  END_VECTORIZE;
  SHOW(y), SHOW(parity), SHOW(product);

  double kept = 1;
  VECTORIZE_OVER(i, N);
    z[i] = kept += x[i];
  END_VECTORIZE;
  SHOW(z), SHOW(kept);
  auto next = [&] { return kept += 1; };
  VECTORIZE_OVER(i, N);
    z[i] = next();
  END_VECTORIZE;
  SHOW(z), SHOW(kept);

  // It steers a loop.
  kept = 1;
  VECTORIZE_OVER(i, N);
    kept += 1. / 4096;
    for (int k = 0; k < kept; k++)
      y[i]++;
  END_VECTORIZE;
  SHOW(y), SHOW(kept);
}

static void compaction() {
  int kept = 0, odd = N;
  VECTORIZE_OVER(i, N);
    y[kept++] = x[i];
  END_VECTORIZE;
  SHOW(y), SHOW(kept);
  kept = 2;
  VECTORIZE_OVER(i, N);
    if (x[i] % 3 == 0)
      y[kept++] = i;
  END_VECTORIZE;
  SHOW(y), SHOW(kept);
  kept = 0;
  VECTORIZE_OVER(i, N);
    if (x[i] % 2)
      y[odd++] = i;
    else
      z[kept++] = i;
  END_VECTORIZE;
  SHOW(y), SHOW(z), SHOW(kept), SHOW(odd);

  // Each iteration takes as many elements as its data says.
  kept = 0;
  VECTORIZE_OVER(i, N);
    const int length = x[i] % 4;
    for (int k = 0; k < length; k++)
      y[kept + k] = i + k;
    kept += length;
  END_VECTORIZE;
  SHOW(y), SHOW(kept);
}

// These resemble the place of a maximum, but need the maximum so far.
#define RECORDS(...)                                                                               \
  {                                                                                                \
    double best = 1;                                                                               \
    long at = 0;                                                                                   \
    VECTORIZE_OVER(i, N);                                                                          \
      const double each = rising[i];                                                               \
      __VA_ARGS__;                                                                                 \
    END_VECTORIZE;                                                                                 \
    printf("%s: %g %ld\n", #__VA_ARGS__, best, at);                                                \
  }

static void maxima() {
  int least = 900;
  VECTORIZE_OVER(i, N);
    y[i] = least = std::min(least, x[i] - int(i));
  END_VECTORIZE;
  SHOW(y), SHOW(least);

  RECORDS(if (each > best) { best = each; if (i % 2) at = i; });
  RECORDS(if (each > best) { at = i; if (i % 2) best = each; });
  RECORDS(if (each > best) best = each, at++);
  RECORDS(if (each > best) best = each, at = i; if (-each >= best) best = -each, at = -i);
  RECORDS(if (each > best) best = each; else at = i);
}

int main() {
  FILL(x, mixed(i) % 1000);
  // Each part has records of either sign, with ties, and the last ones come before the end.
  FILL(rising, (x[i] % 3 - 1) * (x[i] / 100 + std::min(i, N - 50) / 20));
  sums();
  compaction();
  maxima();
}
