// RUN: %check-targets %s
// A product, written as divisions.
#include <cstdio>
#include <liboffload>
int main() {
  double p = 1 << 20;
  __blockingoffload() {
    VECTORIZE_OVER(i, 24);
    p /= i % 2 + 1;
    END_VECTORIZE;
  };
  std::printf("%g\n", p);
}
