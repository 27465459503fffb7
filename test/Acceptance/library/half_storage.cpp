// RUN: %check-targets %s
// Halves that are only loaded, which every device can do.
#include <cstdio>
#include <liboffload>
int main() {
  _Float16 x[4] = {1, 2, 3, 4};
  float sum = 0;
  __blockingoffload() { VECTORIZE_OVER(i, 4); sum += float(x[i]); END_VECTORIZE; };
  std::printf("%g\n", sum);
}
