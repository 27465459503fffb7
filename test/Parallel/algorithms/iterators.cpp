// RUN: %check-targets %s %or-cpu-only --large -- -std=c++20 %offered 2>&1 | FileCheck %s %all-taken \
// RUN:   --implicit-check-not='more than 64 bits'
// CHECK-COUNT-8: iterators.cpp:{{.*}} 'std::{{.*}}' is offloaded to
// Iterators that count, zip, run backwards, or step through a table of blocks.
#include "Inputs/samples.h"

#include <deque>
#include <ranges>
#include <tuple>

// It has only what libstdc++ uses, and returns a reference to its own member.
struct Counter {
  using iterator_category = std::random_access_iterator_tag;
  using value_type = int;
  using difference_type = int;
  using pointer = const int *;
  using reference = const int &;
  reference operator*() const { return value; }
  int operator[](int i) const { return value + i; }
  Counter &operator++() { return ++value, *this; }
  Counter operator+(int i) const { return {value + i}; }
  int operator-(Counter other) const { return value - other.value; }
  bool operator==(const Counter &) const = default;
  int value;
};

struct Zip {
  using iterator_category = std::random_access_iterator_tag;
  using value_type = std::tuple<int, int>;
  using difference_type = long;
  using pointer = void;
  using reference = std::tuple<int &, int &>;
  reference operator*() const { return {*left, *right}; }
  reference operator[](long i) const { return *(*this + i); }
  Zip &operator++() { return *this = *this + 1; }
  Zip operator+(long i) const { return {left + i, right + i}; }
  long operator-(Zip other) const { return left - other.left; }
  bool operator==(const Zip &) const = default;
  int *left, *right;
};

int main() {
  const int n = 700;
  std::vector<int> a = sample(n, 100), b = sample(n, 100, 2);

  std::for_each(par, Counter{5}, Counter{n}, [to = a.data()](int i) { to[i] += i; });
  show("counter", a);
  std::copy_n(par_unseq, Counter{-3}, n / 2, b.begin());
  show("copied counter", b);

  std::for_each_n(par, std::views::iota(1L).begin(), n - 1, [&](long i) { a[i] += b[i - 1]; });
  show("iota", a);
  const auto indices = std::views::iota(size_t(0), a.size());
  std::printf("%ld\n", std::transform_reduce(par_unseq, ALL(indices), 0L, std::plus<>(), [&](size_t i) { return a[i] * b[i]; }));
  std::printf("%zu\n", std::reduce(par, ALL(indices), size_t(0)));

  const Zip pairs{a.data(), b.data()};
  std::for_each(par, pairs, pairs + n, [](auto pair) { std::get<0>(pair) -= 2 * std::get<1>(pair); });
  show("zip", a);
#ifdef __OFFLOADCC__
  std::sort(par, pairs, pairs + n);
#else
  // libstdc++ cannot swap these references.
  std::vector<Zip::value_type> sorted;
  for (int i = 0; i < n; ++i)
    sorted.push_back(pairs[i]);
  std::sort(ALL(sorted));
  for (int i = 0; i < n; ++i)
    pairs[i] = sorted[i];
#endif
  show("sorted keys", a);
  show("their companions", b);

  std::deque<int> queue(ALL(b));
  std::transform(par_unseq, ALL(queue), a.rbegin(), queue.begin(), std::plus<>());
  show("deque", queue);
}
