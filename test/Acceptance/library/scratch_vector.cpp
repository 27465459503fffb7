// RUN: %check-targets %s -- -std=c++20
// Each point gathers its near neighbours in a vector of its own.
#include <cstdio>
#include <cstdlib>
#include <liboffload>
#include <utility>
#include <vector>
int main() {
  const int n = 400;
  std::vector<int> x(n), score(n);
  for (int i = 0; i < n; i++) x[i] = i * 37 % 1009;
  VECTORIZE_OVER(i, n);
    std::vector<std::pair<int, int>> near;
    for (int j = 0; j < n; j++)
      if (std::abs(x[j] - x[i]) < 20) near.push_back({j, x[j] - x[i]});
    for (auto [j, d] : near) score[i] += j + d * d;
  END_VECTORIZE;
  long total = 0;
  for (int s : score) total += s;
  std::printf("%ld\n", total);
}
