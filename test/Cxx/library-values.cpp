// libstdc++'s value types and random engines.
// RUN: %check-targets %s -- -std=c++17
#include <array>
#include <bitset>
#include <chrono>
#include <complex>
#include <cstdio>
#include <functional>
#include <liboffload>
#include <optional>
#include <random>
#include <variant>

struct Counted {
  explicit Counted(int *count) : count(count) {}
  Counted(const Counted &other) : count(other.count) { *count += 10; }
  Counted &operator=(const Counted &) = default;
  ~Counted() { ++*count; }
  int *count;
};
template <class... F> struct Overloaded : F... {
  using F::operator()...;
};
template <class... F> Overloaded(F...) -> Overloaded<F...>;
using Value = std::variant<int, double, Counted>;

static std::optional<double> root(double x) {
  if (x < 0)
    return std::nullopt;
  return std::sqrt(x);
}

int main() {
  constexpr int n = 5;
  long got[n][11] = {};
  int counts[n] = {};
  std::variant<int, double> given[n] = {1, 2.5, 3, 4.5, 5};
  std::mt19937 shared[n];
  int offset = 3;
  std::function<int(int)> function = [&offset](int x) { return x + offset; };
  __blockingoffload {
    VECTORIZE_OVER(i, n);
      long *out = got[i];
      *out++ = long(root(i * i - 4.0 * (i == 1)).value_or(-1));
      int own = 0;
      {
        std::optional<Counted> maybe;
        if (i % 2)
          maybe.emplace(i > 1 ? &own : counts + i);
        auto copy = maybe;
        maybe.reset();
        Value value = 1;
        if (i > 2)
          value = Counted(&own);
        else if (i)
          value = 2.5 * i;
        *out++ = std::visit(Overloaded{[](int v) { return long(v); }, [](double v) { return long(2 * v); },
                                       [](const Counted &c) { return long(*c.count); }},
                            value);
      }
      *out++ = own + counts[i];
      *out++ = std::visit([](auto a, auto b) { return long(a * b * 4); }, given[i], given[(i + 1) % n]);
      std::complex<double> z(i + 1, -2), w = z * z / std::complex<double>(1, 1) + std::conj(z);
      w += std::polar(2.0, 0.5 * i) + std::exp(z / 4.0) + std::sqrt(z) + std::pow(z, 3) + std::tanh(z);
      *out++ = std::lround(1000 * std::abs(w)) + std::lround(1000 * std::arg(w));
      std::minstd_rand small(i + 1);
      std::mt19937_64 wide(i);
      std::ranlux24 lux(i + 1);
      small.discard(3);
      *out++ = small() + lux();
      *out++ = wide() >> 8;
      *out++ = shared[i]();
      std::bitset<70> bits(i + 5);
      *out++ = (bits << 62).count() +
               std::chrono::duration_cast<std::chrono::seconds>(std::chrono::minutes(i)).count();
      *out++ = function(i);
    END_VECTORIZE;
  }
  for (int i = 0; i < n; ++i) {
    for (long value : got[i])
      std::printf("%ld ", value);
    std::printf("%lu\n", shared[i]());
  }
}
