// RUN: %check-targets %s
// Rows between offsets, a permutation, and a gather: independent, though only
// the data says so. Runs in parallel.
#include <cstdio>
#include <liboffload>
#include <vector>
int main() {
  const int n = 5000;
  std::vector<int> start{0}, order(n), sorted(n);
  for (int r = 0; r < n; r++)
    start.push_back(start.back() + r % 6), order[r] = r * 7 % n;
  std::vector<int> value(start.back(), 2);
  VECTORIZE_OVER(r, n);
  for (int k = start[r]; k < start[r + 1]; k++)
    value[k] *= order[(r + k) % n];
  END_VECTORIZE;
  VECTORIZE_OVER(r, n);
  sorted[order[r]] = value[r];
  END_VECTORIZE;
  std::printf("%d %d\n", value[9000], sorted[77]);
}
