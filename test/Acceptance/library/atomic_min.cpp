// RUN: %check-targets %s -- -std=c++20
//
// The least value in each cell, kept with a compare-and-swap loop. C++20.
#include <atomic>
#include <cstdio>
#include <liboffload>
#include <vector>
int main() {
  std::vector<double> least(4, 1e9);
  VECTORIZE_OVER(i, 10000);
    double value = i * 7919 % 10007;
    std::atomic_ref<double> cell(least[i % 4]);
    double seen = cell.load();
    while (value < seen && !cell.compare_exchange_weak(seen, value)) {}
  END_VECTORIZE;
  std::printf("%g %g %g %g\n", least[0], least[1], least[2], least[3]);
}
