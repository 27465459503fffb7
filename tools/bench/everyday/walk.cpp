// Random walks, each with an engine of its own.
#include "measure.h"
#include <random>
#include <vector>

int main() {
  const int walkers = 4000, steps = 500;
  std::vector<double> farthest(walkers);
  return measure([&] {
    VECTORIZE_OVER(i, walkers);
      std::mt19937 engine(1000 + i);
      std::normal_distribution<double> step(0.0, 1.0);
      double x = 0, most = 0;
      for (int s = 0; s < steps; ++s) {
        x += step(engine);
        most = std::max(most, std::abs(x));
      }
      farthest[i] = most;
    END_VECTORIZE;
  }, [&] { return total(farthest); });
}
