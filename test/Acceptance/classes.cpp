// RUN: %check-targets %s --gcc --nvcc
//
// Templates, operators, lambdas, destructors and the standard library, none of it annotated.
#include <algorithm>
#include <array>
#include <complex>
#include <cstdio>
#include <liboffload>
#include <numeric>
#include <vector>

template <class T> struct Vec2 {
  T x{}, y{};
  friend Vec2 operator+(const Vec2 &a, const Vec2 &b) { return {a.x + b.x, a.y + b.y}; }
  Vec2 &operator*=(T k) { x *= k, y *= k; return *this; }
};

class AddOnExit {
public:
  AddOnExit(long &target, long amount) : target(target), amount(amount) {}
  ~AddOnExit() { target += amount; }

private:
  long &target;
  long amount;
};

template <class F> void repeat(int times, F body) {
  for (int k = 0; k < times; ++k)
    body(k);
}

int main() {
  std::vector<Vec2<double>> points(1000);
  std::vector<long> score(points.size());
  for (std::size_t i = 0; i < points.size(); ++i)
    points[i] = {double(i % 11), double(i % 7)};

  __blockingoffload() {
    VECTORIZE_OVER(i, points.size());
      Vec2<double> moved = points[i] + Vec2<double>{1, -1};
      moved *= 2;
      points[i] = moved;

      std::array<long, 4> digits;
      repeat(4, [&](int k) { digits[k] = (i * 37 >> 2 * k) % 10; });
      long local = std::accumulate(digits.begin(), digits.end(), 0L);
      {
        AddOnExit onLocal(local, *std::max_element(digits.begin(), digits.end()));
      }
      auto [re, im] = moved;
      AddOnExit onOuter(score[i], local + long(std::norm(std::complex<double>(re, im))));
    END_VECTORIZE;
  };

  std::printf("%ld %g %g\n", std::accumulate(score.begin(), score.end(), 0L), points[999].x, points[999].y);
}
