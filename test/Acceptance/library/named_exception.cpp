// RUN: %check-targets %s
// An exception that is built first and thrown afterwards, on a path that never runs.
#include <cstdio>
#include <liboffload>
#include <stdexcept>
int checked(int v) {
  if (v > 100) {
    std::domain_error e("too large");
    throw e;
  }
  return 2 * v;
}
int main() {
  int y[8];
  __blockingoffload() { VECTORIZE_OVER(i, 8); y[i] = checked(i); END_VECTORIZE; };
  std::printf("%d\n", y[7]);
}
