// RUN: %check-targets %s --large
// Each walker seeds its own engine and takes Gaussian steps.
#include <cstdio>
#include <liboffload>
#include <random>
#include <vector>
int main() {
  const int n = 500;
  std::vector<double> position(n);
  VECTORIZE_OVER(i, n);
    std::mt19937 engine(1000 + i);
    std::normal_distribution<double> step(0.0, 1.0);
    double x = 0;
    for (int s = 0; s < 20; s++) x += step(engine);
    position[i] = x;
  END_VECTORIZE;
  double squares = 0;
  for (double x : position) squares += x * x;
  std::printf("%.5f %.5f\n", position[7], squares / n);
}
