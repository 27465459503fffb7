// RUN: %check-targets %s -- -Werror

// What is reduced may be any object that all iterations share, reached in any way.
#include "Inputs/results.h"
#include <algorithm>
#include <array>
#include <complex>
#include <liboffload>
#include <vector>

constexpr int N = 75;
long calls;

struct Vector {
  double x, y;
  Vector &operator+=(const Vector &other) {
    x += other.x;
    y += other.y;
    return *this;
  }
};
static Vector operator+(Vector a, Vector b) { return a += b; }

struct Statistics {
  long count = 0;
  double low = 1e9, scale = 2, sum = 0;

  void add(double value) {
    ++calls;
    if (value == 0)
      return;
    ++count;
    low = std::min(low, value);
    sum += scale * value;
  }
  void addAll(const std::vector<double> &values) {
    VECTORIZE_OVER(i, values.size());
      add(values[i]);
    END_VECTORIZE;
  }
};

static Statistics scaled(Statistics s, double value) {
  s.sum += s.scale * value;
  return s;
}
template <typename T> static T larger(T a, T b) { return a < b ? b : a; }
static void keepLarger(double &best, double value) {
  if (value <= best)
    return;
  best = value;
}

static double total(const double *values, int count) {
  double sum = 0;
  VECTORIZE_OVER(i, count);
    sum += values[i];
  END_VECTORIZE;
  return sum;
}

GPUKERN void pointers(int n, const double *x, double *out, int slot, long *optional) {
  VECTORIZE_OVER(i, n);
    *out += x[i];
    out[slot] -= 1;
    if (optional)
      ++*optional;
    if (x[i] > 0)
      for (int k = 0; k < 3; k++)
        out[2 + k] += k * x[i];
  END_VECTORIZE;
}

int main() {
  std::vector<double> x(N);
  for (int i = 0; i < N; i++)
    x[i] = i * 37 % 41 - 20;

  Statistics s, t;
  s.addAll(x);
  printf("%ld %g %g %ld\n", s.count, s.low, s.sum, calls);

  Vector v{1, 2}, w{3, 4};
  std::complex<double> z(1, 1), turned(1, 2);
  std::array<long, 3> moments{};
  std::vector<int> bins(2);
  long negative = 0, positive = 0;
  double peak = 0, nested = 0, listed = 0, own = 0, best = 0, captured = 0;
  auto add = [&](double value) { captured += value; };
  VECTORIZE_OVER(i, N);
    v += Vector{x[i], 1};
    w = w + Vector{2, x[i]};
    z += std::complex<double>(x[i], 2);
    z = z + x[i];
    turned *= std::complex<double>(0, 1);
    t = scaled(t, x[i]);
    long power = 1;
    for (long &moment : moments)
      moment += power *= (long)x[i];
    bins[1]++;
    peak = std::max(peak, std::fabs(x[i]));
    nested = std::max(x[i], std::max(nested, x[i] / 2));
    listed = std::min({x[i], listed, -1.0});
    own = larger(own, x[i]);
    keepLarger(best, x[i] + i);
    add(x[i]);
    (x[i] < 0 ? negative : x[i] > 0 ? positive : calls) += i;
  END_VECTORIZE;
  printf("%ld %ld %ld\n", negative, positive, calls);
  printf("%g %g %g %g %g\n", v.x, v.y, w.x, w.y, t.sum);
  printf("%g %g %g %g\n", z.real(), z.imag(), turned.real(), turned.imag());
  printf("%g %g %g %g %g %g %d\n", peak, nested, listed, own, best, captured, bins[1]);
  PRINT_INTEGERS(moments, 3);

  double out[5] = {};
  long counted = 0;
  pointers(N, x.data(), out, 1, nullptr);
  pointers(9, x.data(), out, 0, &counted);
  pointers(0, nullptr, nullptr, 0, nullptr);
  PRINT_REALS(out, 5);

  // A result steers the loop around its map.
  int steps = 0;
  double sums = 0;
  __blockingoffload {
    for (double largest = 99; largest > 2; steps++) {
      largest = 0;
      auto note = [&](double value) { largest = std::max(largest, value); };
      VECTORIZE_OVER(i, N);
        note(x[i] /= 2);
      END_VECTORIZE;
      sums += total(x.data(), N - steps);
    }
  };
  printf("%ld %d %g\n", counted, steps, sums);
}
