// RUN: %check-targets %s
// The largest value and the first place that holds it. Runs in parallel.
#include <cstdio>
#include <liboffload>
#include <vector>
int main() {
  std::vector<unsigned> v(10000);
  for (size_t i = 0; i < v.size(); i++)
    v[i] = i * 31 % 997;
  unsigned best = 0;
  long where = -1;
  VECTORIZE_OVER(i, v.size());
  if (v[i] > best) {
    best = v[i];
    where = i;
  }
  END_VECTORIZE;
  std::printf("%u at %ld\n", best, where);
}
