// Blocks in templates, members, lambdas, headers and macros.
// RUN: %check-targets %s -- -std=c++20
#include "Inputs/trace.h"
#include <source_location>
#include <tuple>
#include <vector>

#define DOUBLE_ALL(values)                                                                         \
  __blockingoffload {                                                                              \
    for (auto &value : values)                                                                     \
      value *= 2;                                                                                  \
  }

template <class T> class Samples {
public:
  explicit Samples(int n) : values(n) {
    __blockingoffload {
      VECTORIZE_OVER(i, n);
        values[i] = T(i + first());
      END_VECTORIZE;
    }
  }
  virtual ~Samples() {
    __blockingoffload { std::printf("last %g\n", double(values.back())); }
  }
  virtual int first() const { return offset; }
  template <class... F> T fold(F... steps) const {
    T total{};
    __blockingoffload {
      for (const T &value : values)
        ((total = steps(total, value)), ...);
    }
    return total;
  }
  void twice() { DOUBLE_ALL(values); }
  auto adder() {
    return [this, calls = 0](T amount) mutable {
      __blockingoffload { values[calls++] += amount; }
      return calls;
    };
  }

private:
  static inline int offset = 1;
  std::vector<T> values;
};

/// Each instance has its own counter, though both lambdas are unnamed.
template <class F> int counted(F f) {
  static int calls;
  __blockingoffload { calls += f(); }
  return calls;
}

struct Task {
  virtual int run() const = 0;
};
template <class F> struct Erased : Task {
  explicit Erased(F f) : f(f) {}
  int run() const override { return f(); }
  F f;
};

struct Point {
  int x, y;
};
template <Point P> int area() { return [] { return P; }().x * P.y; }

constexpr int phase() { return std::is_constant_evaluated() ? 1 : 2; }
static unsigned line(std::source_location at = std::source_location::current()) { return at.line(); }

int main() {
  __blockingoffload {
    constexpr int early = phase();
    int late = phase();
    std::printf("%d %d %u\n", *&early, late, line());
  }
  Samples<int> whole(9);
  Samples<double> real(3);
  whole.twice(), real.twice();
  auto add = whole.adder();
  add(5);
  std::printf("%d\n", add(7));
  auto plus = [](auto a, auto b) { return a + b; };
  std::printf("%d %g\n", whole.fold(plus), real.fold(plus, [](double a, double) { return a / 2; }));

  auto one = [] { return 1; };
  auto ten = [] { return 10; };
  counted(one), counted(ten);
  std::printf("%d %d\n", counted(one), counted(ten));

  Erased second(ten);
  Erased first(one);
  const Task *tasks[] = {&first, &second};
  auto [low, high] = std::tuple(2, 5.5);
  auto [x, y] = Point{3, 4};
  [&](auto scale) {
    __blockingoffload {
      high += scale * (low + tasks[0]->run() + 2 * tasks[1]->run());
      y += x + Point(5, 6).y + area<Point{2, 3}>();
    }
  }(2);
  std::printf("%g %d\n", high, y);
}
