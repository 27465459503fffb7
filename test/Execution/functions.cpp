// RUN: %check-targets %s --gcc

// C++ overloads, default arguments, namespaces and templates.
#include "Inputs/results.h"

constexpr int N = 19;
static long out[N][9];

namespace geometry {
struct Point { int x, y; };
inline int norm(Point p) { return p.x * p.x + p.y * p.y; }
Point operator+(Point a, Point b) { return {a.x + b.x, a.y + b.y}; }
inline namespace v2 {
constexpr int scale = 3;
}
} // namespace geometry

namespace taxi {
int scale = 7;
int norm(geometry::Point p, int extra = 2 * scale) { return p.x + p.y + extra; }
} // namespace taxi

namespace {
int kind(int) { return 1; }
int kind(long) { return 2; }
int kind(double) { return 3; }
int kind(const long *) { return 4; }
int kind(decltype(nullptr)) { return 5; }
} // namespace

enum class Mode : unsigned char { Add, Multiply };

template <Mode M, typename T> T combine(T a, T b) {
  if constexpr (M == Mode::Add)
    return a + b;
  else
    return a * b;
}

template <int Exponent> long power(long base) { return base * power<Exponent - 1>(base); }
template <> long power<0>(long) { return 1; }

template <typename... Values> auto sum(Values... values) { return (values + ... + 0); }
template <typename T> struct Pair { T first, second; };
template <typename T> Pair<T> ordered(T a, T b) { return a < b ? Pair<T>{a, b} : Pair<T>{b, a}; }

// Recursion that ends at compile time is fine on every target.
constexpr long factorial(int n) { return n ? n * factorial(n - 1) : 1; }

GPUKERN void compute(Mode mode) {
  VECTORIZE_OVER(i, N);
    using geometry::Point;
    const int n = static_cast<int>(i);
    const Point p{n, 2};
    constexpr long large = factorial(15);
    long *r = out[i];
    *r++ = norm(p + Point{1, geometry::scale});
    *r++ = taxi::norm(p) + taxi::norm(p, 1);
    *r++ = kind('a') + 10 * kind(i) + 100 * kind(1.f) + 1000 * kind(out[i]) + 10000 * kind(nullptr);
    *r++ = mode == Mode::Add ? combine<Mode::Add>(n, 5) : long(combine<Mode::Multiply>(n * 1., .5));
    *r++ = power<3>(i) + large;
    *r++ = sum() + sum(n, 2L, short(3)) + sum(0.5, 0.5f);
    *r++ = ordered(n, 9).first + ordered(n * 0.5, 4.0).second;
    if (const int rest = n % 3; rest != 0)
      *r = rest;
    if (bool odd = n % 2)
      r[1] = odd + int();
  END_VECTORIZE;
}

template <typename T> T tripled(T value) {
  __blockingoffload { value = combine<Mode::Multiply>(value, T(3)); };
  return value;
}

int main() {
  compute(Mode::Add);
  PRINT_TABLE(out);
  taxi::scale++;
  compute(Mode::Multiply);
  PRINT_TABLE(out);
  printf("%d %g\n", tripled(5), tripled(0.25));
}
