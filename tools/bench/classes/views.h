// What the C++ kernels are written with.
#pragma once
#include "xobjects/headers/common.h"
#include <array>
#include <cstddef>

template <class Body> void for_each_index(int64_t n, Body &&body) {
  VECTORIZE_OVER(i, n);
    body(i);
  END_VECTORIZE;
}

/// Gives a class its arithmetic from `+=` and `*=`.
template <class Derived> struct Arithmetic {
  const Derived &self() const { return static_cast<const Derived &>(*this); }
  Derived operator+(const Derived &other) const { return Derived(self()) += other; }
  Derived operator*(double factor) const { return Derived(self()) *= factor; }
};

template <std::size_t N> class Vector : public Arithmetic<Vector<N>> {
public:
  Vector() = default;
  template <class F> static Vector generate(F part) {
    Vector made;
    for (std::size_t k = 0; k < N; ++k)
      made[k] = part(k);
    return made;
  }
  double &operator[](std::size_t k) { return parts[k]; }
  double operator[](std::size_t k) const { return parts[k]; }
  auto begin() const { return parts.begin(); }
  auto end() const { return parts.end(); }

  Vector &operator+=(const Vector &other) {
    for (std::size_t k = 0; k < N; ++k)
      parts[k] += other[k];
    return *this;
  }
  Vector &operator*=(double factor) {
    for (double &part : parts)
      part *= factor;
    return *this;
  }
  friend Vector operator-(const Vector &a, const Vector &b) {
    return generate([&](std::size_t k) { return a[k] - b[k]; });
  }

private:
  std::array<double, N> parts{};
};
