// Times the standard's parallel algorithms on the number of elements that is its argument.
// Prints a line for each: its name, the best microseconds for a call, and a checksum.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <execution>
#include <numeric>
#include <random>
#include <vector>
#ifndef __OFFLOADCC__
#include <tbb/global_control.h>
#endif

constexpr auto policy = std::execution::POLICY;

struct Moments {
  long count, sum, squares;
  Moments operator+(const Moments &o) const { return {count + o.count, sum + o.sum, squares + o.squares}; }
};

// What one call works on. Only `ints` and `reals` are stored to.
struct Data {
  Data(long n, std::mt19937 &random) : keys(n), x(n), y(n) {
    std::generate(keys.begin(), keys.end(), [&] { return random() % n; });
    std::generate(x.begin(), x.end(), [&] { return random() % 16 * 0.25; });
    std::generate(y.begin(), y.end(), [&] { return random() % 16 * 0.5; });
    halves = keys;
    std::sort(halves.begin(), halves.begin() + n / 2);
    std::sort(halves.begin() + n / 2, halves.end());
  }
  void reset() {
    ints = halves;
    reals = y;
  }
  double checksum() const {
    double sum = 0;
    for (size_t i = 0; i < ints.size(); ++i)
      sum += (i % 7 + 1) * (ints[i] + reals[i]);
    return sum;
  }

  std::vector<int> keys, halves, ints;
  std::vector<double> x, y, reals;
};

#define ALL(range) d.range.begin(), d.range.end()

template <class Call, class Prepare>
void measure(const char *name, std::vector<Data> &sets, Call call, Prepare prepare) {
  using Clock = std::chrono::steady_clock;
  double best = 1e300, result = 0;
  for (int round = 0; round < (sets.size() > 1 ? 100 : 5); ++round) {
    for (Data &d : sets) {
      d.reset();
      prepare(d);
    }
    result = 0;
    const auto start = Clock::now();
    for (Data &d : sets)
      result += call(d);
    best = std::min(best, std::chrono::duration<double, std::micro>(Clock::now() - start).count());
  }
  for (const Data &d : sets)
    result += d.checksum();
  std::printf("%s\t%.6g\t%.17g\n", name, best / sets.size(), result);
}

int main(int count, char **arguments) {
  const long n = count == 2 ? std::atol(arguments[1]) : 0;
  if (n < 2) {
    std::fprintf(stderr, "usage: %s ELEMENTS\n", arguments[0]);
    return 2;
  }
#ifndef __OFFLOADCC__
  const tbb::global_control threads(tbb::global_control::max_allowed_parallelism, THREADS);
#endif
  // Short calls take turns on 64 inputs, so that the CPU cannot learn their branches.
  std::mt19937 random;
  std::vector<Data> sets;
  for (int i = 0; i < (n < 100000 ? 64 : 1); ++i)
    sets.emplace_back(n, random);
  auto time = [&](const char *name, auto call) { measure(name, sets, call, [](Data &) {}); };

  time("for_each", [](Data &d) {
    std::for_each(policy, ALL(reals), [](double &x) { x = 2 * x + 1; });
    return 0;
  });
  time("transform", [](Data &d) {
    return std::transform(policy, ALL(x), d.y.begin(), d.reals.begin(), [](double x, double y) { return x + 3 * y; })[-1];
  });
  time("copy", [](Data &d) { return std::copy(policy, ALL(x), d.reals.begin())[-1]; });
  time("fill", [](Data &d) {
    std::fill(policy, ALL(reals), 1.5);
    return 0;
  });
  time("replace_if", [](Data &d) {
    std::replace_if(policy, ALL(reals), [](double x) { return x > 4; }, 4.0);
    return 0;
  });
  time("reverse", [](Data &d) {
    std::reverse(policy, ALL(ints));
    return 0;
  });
  time("reduce", [](Data &d) { return std::reduce(policy, ALL(x)); });
  time("transform_reduce", [](Data &d) { return std::transform_reduce(policy, ALL(x), d.y.begin(), 0.0); });
  time("transform_reduce, struct", [](Data &d) {
    auto moments = [](long key) { return Moments{1, key, key % 256 * (key % 256)}; };
    const Moments m = std::transform_reduce(policy, ALL(keys), Moments{}, std::plus<>(), moments);
    return m.count + m.sum + m.squares;
  });
  time("inclusive_scan", [](Data &d) { return std::inclusive_scan(policy, ALL(x), d.reals.begin())[-1]; });
  time("exclusive_scan, lambda", [](Data &d) {
    return std::exclusive_scan(policy, ALL(keys), d.ints.begin(), 0, [](int a, int b) { return std::max(a, b); })[-1];
  });
  time("count_if", [](Data &d) { return std::count_if(policy, ALL(keys), [](int key) { return key % 4 == 1; }); });
  measure("find, in the middle", sets, [](Data &d) { return std::find(policy, ALL(ints), -1) - d.ints.begin(); },
          [n](Data &d) { d.ints[n / 2] = -1; });
  time("any_of, no match", [](Data &d) { return std::any_of(policy, ALL(keys), [](int key) { return key < 0; }); });
  time("equal", [](Data &d) { return std::equal(policy, ALL(y), d.reals.begin()); });
  time("max_element", [](Data &d) { return std::max_element(policy, ALL(keys)) - d.keys.begin(); });
  time("copy_if", [](Data &d) {
    return std::copy_if(policy, ALL(keys), d.ints.begin(), [](int key) { return key % 2; }) - d.ints.begin();
  });
  time("unique", [](Data &d) {
    const auto end = std::unique(policy, ALL(ints));
    // What lies past the end is not specified, and must not reach the checksum.
    d.ints.erase(end, d.ints.end());
    return d.ints.size();
  });
  time("merge", [n](Data &d) {
    const auto middle = d.halves.begin() + n / 2;
    return std::merge(policy, d.halves.begin(), middle, middle, d.halves.end(), d.ints.begin())[-1];
  });
  measure("sort", sets, [](Data &d) { return std::sort(policy, ALL(ints)), 0; }, [](Data &d) { d.ints = d.keys; });
}
