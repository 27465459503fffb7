// RUN: %check-targets %s -- -Werror
// RUN: %check-targets --targets cpu_openmp %s -- -Werror -std=c++20

// The least pair, tuple or struct, and bounds through the library.
#include "Inputs/results.h"
#include <algorithm>
#include <array>
#include <tuple>
#include <utility>

enum { N = 120 };
static int values[N];
static double reals[N];

struct Edge {
  double weight;
  int from, to;
  bool operator<(const Edge &other) const { return weight < other.weight; }
};

struct Version {
  int major, minor;
  const int *source;
  bool operator<(const Version &other) const {
    return std::tie(major, minor) < std::tie(other.major, other.minor);
  }
};

static void objects(int n) {
  Edge lightest{1e9, -1, -1}, heaviest{-1e9, -1, -1};
  Version newest{0, 0, values};
  double high = -1e9;
  long high_at = -1;
  VECTORIZE_OVER(i, n);
    Edge edge{reals[i], int(i), values[i]};
    if (edge < lightest)
      lightest = edge;
    heaviest = std::max(heaviest, edge);
    Version version{values[i] / 8, values[i] % 3, &values[i]};
    if (!(version < newest))
      newest = version;
    high_at = reals[i] > high ? i : high_at;
    high = std::max(high, reals[i]);
  END_VECTORIZE;
  printf("%g %d %d, %g %d %d, %d %d %ld, %g %ld\n", lightest.weight, lightest.from, lightest.to,
         heaviest.weight, heaviest.from, heaviest.to, newest.major, newest.minor,
         newest.source - values, high, high_at);
}

static void tuples(int n) {
  std::pair<double, long> least(1e9, N), most(-1e9, 0);
  std::tuple<int, int, int> closest(99, 0, 0);
  VECTORIZE_OVER(i, n);
    least = std::min(least, std::pair(reals[i], long(i)));
    most = std::max(most, {reals[i], i});
    for (int j = 0; j < i % 4; j++)
      closest = std::min(closest, std::make_tuple(abs(values[i] - values[j]), -j, int(i)));
  END_VECTORIZE;
  printf("%g %ld, %g %ld, %d %d %d\n", least.first, least.second, most.first, most.second,
         std::get<0>(closest), std::get<1>(closest), std::get<2>(closest));
}

using Point = std::array<double, 3>;
static double smaller(double a, double b) { return std::min(a, b); }
static double larger(double a, double b) { return std::max(b, a); }
// As in Eigen, the operation is handed on by its address.
static Point each(const Point &a, const Point &b, double (*operation)(double, double)) {
  Point result;
  for (int k = 0; k < 3; k++)
    result[k] = operation(a[k], b[k]);
  return result;
}

static void bounds(int n) {
  Point low{99, 99, 99}, high{-99, -99, -99};
  int least = 99, most = -99;
  VECTORIZE_OVER(i, n);
    Point p{reals[i], -reals[i] / 2, double(values[i])};
    low = each(low, p, smaller);
    high = each(high, p, larger);
    auto [small, large] = std::minmax(values[i], values[N - 1 - i]);
    least = std::min({least, small, 50});
    most = std::minmax(most, large).second;
  END_VECTORIZE;
  printf("%g %g %g, %g %g %g, %d %d\n", low[0], low[1], low[2], high[0], high[1], high[2], least,
         most);
}

static void all(int n) {
  objects(n);
  tuples(n);
  bounds(n);
}

int main() {
  for (int i = 0; i < N; i++) {
    values[i] = i * 31 % 23;
    reals[i] = (i * 7919 % 41 - 20) / 2.0;
  }
  all(N);
  all(0);
  reals[0] = reals[N - 9] = NAN;
  all(N);
}
