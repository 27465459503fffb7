// Scratch that the standard algorithms fill, sort and search.
// RUN: %check-targets %s --large --calls-in-order 2
// RUN: %check-targets %s --targets cpu_openmp --calls-in-order 2 -- -DRECURSES
#define N 403
#include "Inputs/digest.h"
#include <algorithm>
#include <vector>

enum { Width = 19 };

int main() {
  std::vector<int> x(N + Width), y(N), work(Width);
  for (int i = 0; i < N + Width; i++) x[i] = mixed(i) % 1000;
  const auto report = [&] { show("y", y.data(), 4 * N), show("work", work.data(), 4 * Width); };
  const int width = work.size();

  VECTORIZE_OVER(i, N);
    std::copy(x.begin() + i, x.begin() + i + width, work.begin());
#ifdef RECURSES
    std::sort(work.begin(), work.end());
#endif
    y[i] = work[width / 2];
  END_VECTORIZE;
  report();

  int *const raw = work.data();
  VECTORIZE_OVER(i, N);
    std::copy(&x[i], &x[i] + width, raw);
    y[i] = 0;
    for (int k = 0; k < width; k++) y[i] += raw[k] * raw[width - 1 - k];
  END_VECTORIZE;
  report();

  // If only some of it is filled, iterations do depend on each other.
  for (int filled : {width, width - 1}) {
    VECTORIZE_OVER(i, N);
      std::fill(work.begin(), work.begin() + filled, 0);
      for (int k = 0; k < 30; k++) work[(x[i] + x[k]) % Width]++;
      y[i] = std::max_element(work.begin(), work.end()) - work.begin();
    END_VECTORIZE;
    report();
    VECTORIZE_OVER(i, N);
      for (int k = 0; k < filled; k++) work[k] = x[i + k];
      std::reverse(work.begin(), work.end());
      y[i] = work[3];
    END_VECTORIZE;
    report();
  }
}
