// RUN: %check-targets %s %or-cpu-only --large -- %offered 2>&1 | FileCheck %s %all-taken
// CHECK-COUNT-17: folds.cpp:{{.*}} 'std::{{.*}}' is offloaded to
// Reductions and scans, by operators that maps know and by others.
#include "Inputs/samples.h"

int main() {
  for (int n : {LENGTHS}) {
    const std::vector<int> a = sample(n, 1000), b = sample(n, 7, 2);
    const std::vector<double> halves(n, 0.5);
    auto matrix = [](int x) { return Matrix(x); };
    auto larger = [](int x, int y) { return std::max(x, y); };
    auto square = [](int x) { return long(x) * x; };

    std::printf("%g\n", std::reduce(par, ALL(halves)));
    std::printf("%ld\n", std::reduce(par_unseq, ALL(a), 1L << 40));
    std::printf("%d\n", std::reduce(par, ALL(a), -1, larger));
    std::printf("%ld\n", std::transform_reduce(par_unseq, ALL(a), b.begin(), 5L));
    std::printf("%d\n", std::transform_reduce(par, ALL(a), b.begin(), 1, std::bit_xor<>(), std::plus<>()));
    std::printf("%u\n", std::transform_reduce(par, ALL(a), 3u, std::multiplies<unsigned>(), [](unsigned x) { return x | 1; }));
    std::printf("%ld\n", long(std::transform_reduce(par, ALL(a), Matrix(2), std::multiplies<>(), matrix)));
    std::printf("%td %td\n", std::count(par, ALL(b), 3), std::count_if(par_unseq, ALL(b), [](int x) { return x & 6; }));

    std::vector<long> sums(n);
    auto to = sums.begin();
    show("exclusive_scan", sums, std::exclusive_scan(par_unseq, ALL(a), to, 4L) - to);
    show("in place", sums, std::inclusive_scan(par, ALL(sums), to) - to);
    show("maxima", sums, std::inclusive_scan(par, ALL(a), to, larger, 500) - to);
    show("squares", sums, std::transform_exclusive_scan(par, ALL(a), to, 1L, std::plus<>(), square) - to);

    std::vector<Matrix> products(n, Matrix(0));
    std::transform_inclusive_scan(par, ALL(a), products.begin(), std::multiplies<>(), matrix);
    show("products", products);
#ifdef __OFFLOADCC__
    std::exclusive_scan(par_unseq, ALL(products), products.begin(), Matrix(9), std::multiplies<>());
#else
    // With a policy, libstdc++ 12 overwrites each input before it reads it.
    std::exclusive_scan(ALL(products), products.begin(), Matrix(9), std::multiplies<>());
#endif
    show("products in place", products);
  }

  // Within an iteration, an algorithm is a loop.
  const std::vector<int> table = sample(600, 100);
  std::vector<int> rows(20);
  std::iota(ALL(rows), 0);
  std::for_each(par, ALL(rows), [&](int &row) {
    const auto first = table.begin() + 30 * row;
    row = std::reduce(par_unseq, first, first + 30);
  });
  show("sums of rows", rows);
}
