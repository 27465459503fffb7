// Inputs for the algorithms, and a way to print their results.
#include <algorithm>
#include <cstdio>
#include <execution>
#include <numeric>
#include <vector>

using std::execution::par;
using std::execution::par_unseq;

#define ALL(range) (range).begin(), (range).end()

// Lengths on each side of a part, a run and a window.
#ifndef LENGTHS
#define LENGTHS 0, 1, 2, 3, 9, 17, 129, 1025, 4097, 40001
#endif

inline std::vector<int> sample(int n, unsigned limit, unsigned seed = 1) {
  std::vector<int> values(n);
  for (int &value : values)
    value = ((seed = seed * 1664525 + 1013904223) >> 8) % limit;
  return values;
}

// A hash that depends on the order, and a number such as the returned place.
template <class Range> void show(const char *name, const Range &values, long number = 0) {
  unsigned long hash = 0;
  for (long value : values)
    hash = hash * 1000003 + value;
  std::printf("%s %zu: %lx %ld\n", name, size_t(values.size()), hash, number);
}

// Its product is associative and does not commute, and it has no default constructor.
struct Matrix {
  explicit Matrix(unsigned x) : a(x), b(1), c(1), d(0) {}
  Matrix(unsigned a, unsigned b, unsigned c, unsigned d) : a(a), b(b), c(c), d(d) {}
  Matrix operator*(const Matrix &o) const {
    return {a * o.a + b * o.c, a * o.b + b * o.d, c * o.a + d * o.c, c * o.b + d * o.d};
  }
  operator long() const { return a + 3L * b + 5L * c + 7L * d; }
  unsigned a, b, c, d;
};
