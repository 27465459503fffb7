// RUN: %check-targets %s
// A scratch vector that is allocated once, before the loop, and that each
// iteration fills anew. Runs in parallel.
#include <cstdio>
#include <cstdlib>
#include <liboffload>
#include <vector>
int main() {
  const int n = 400;
  std::vector<int> x(n), score(n), near(n);
  for (int i = 0; i < n; i++)
    x[i] = i * 37 % 1009;
  VECTORIZE_OVER(i, n);
  int found = 0;
  for (int j = 0; j < n; j++)
    if (std::abs(x[j] - x[i]) < 20)
      near[found++] = j;
  for (int k = 0; k < found; k++) {
    int j = near[k], d = x[j] - x[i];
    score[i] += j + d * d;
  }
  END_VECTORIZE;
  long total = 0;
  for (int s : score)
    total += s;
  std::printf("%ld\n", total);
}
