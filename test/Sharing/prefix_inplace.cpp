// RUN: %check-targets %s --in-order 1
// Each offset comes from the one before. May be refused.
#include <cstdio>
#include <liboffload>
#include <vector>
int main() {
  const int n = 10000;
  std::vector<size_t> size(n), offset(n + 1);
  for (int i = 0; i < n; i++)
    size[i] = 1 + i % 7;
  VECTORIZE_OVER(i, n);
  offset[i + 1] = offset[i] + size[i];
  END_VECTORIZE;
  std::printf("%zu %zu\n", offset[n / 2], offset[n]);
}
