// RUN: %check-targets %s --calls-in-order 1
// Each iteration sets its own flag in a std::vector<bool>.
#include <algorithm>
#include <cstdio>
#include <liboffload>
#include <vector>
int main() {
  const int n = 9000;
  std::vector<float> residual(n);
  for (int i = 0; i < n; i++)
    residual[i] = i % 3;
  std::vector<bool> good(n);
  VECTORIZE_OVER(i, n);
  good[i] = residual[i] < 1.5f;
  END_VECTORIZE;
  std::printf("%ld\n", (long)std::count(good.begin(), good.end(), true));
}
