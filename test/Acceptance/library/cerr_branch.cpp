// RUN: %check-targets %s
// A solver that reports to std::cerr in a branch that never runs.
#include <cmath>
#include <cstdio>
#include <iostream>
#include <liboffload>
double root(double a) {
  double x = a;
  for (int step = 0; step < 60; step++) {
    x = 0.5 * (x + a / x);
    if (std::fabs(x * x - a) < 1e-10) return x;
  }
  std::cerr << "no convergence for " << a << "\n";
  return x;
}
int main() {
  double out[100];
  VECTORIZE_OVER(i, 100);
    out[i] = root(i + 1);
  END_VECTORIZE;
  std::printf("%.6f %.6f\n", out[1], out[99]);
}
