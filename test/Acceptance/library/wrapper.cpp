// RUN: %check-targets %s
//
// A class that wraps another of its own interface, which looks like recursion.
#include <cstdio>
#include <liboffload>
struct Law { virtual double at(double d) const = 0; };
struct Linear : Law { double at(double d) const override { return 3 * d; } };
struct Scaled : Law {
  const Law *inner;
  double at(double d) const override { return 2 * inner->at(d); }
};
int main() {
  Linear linear;
  Scaled scaled;
  scaled.inner = &linear;
  const Law *laws[2] = {&linear, &scaled};
  double sum = 0;
  __blockingoffload() { VECTORIZE_OVER(i, 10); sum += laws[i % 2]->at(i); END_VECTORIZE; };
  std::printf("%g\n", sum);
}
