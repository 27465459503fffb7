#include <cmath>

static int scale() { return std::lround(std::exp(2.0)); }

int squared(int x) {
  static const int factor = scale();
  return factor * x * x;
}
