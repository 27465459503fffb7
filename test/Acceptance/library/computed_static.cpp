// RUN: %check-targets %s
// A static local whose value is computed.
#include <cmath>
#include <cstdio>
#include <liboffload>
double bell(double x) {
  static const double norm = 1 / std::sqrt(2 * M_PI);
  return norm * std::exp(-x * x / 2);
}
int main() {
  double y[8];
  __blockingoffload() { VECTORIZE_OVER(i, 8); y[i] = bell(i * 0.25); END_VECTORIZE; };
  std::printf("%.6f %.6f\n", y[0], y[7]);
}
