// RUN: %check-targets %s -- -std=c++20
//
// A shared_ptr is passed by value.
#include <cstdio>
#include <liboffload>
#include <memory>
#include <vector>
static int read(std::shared_ptr<int> p) { return *p; }
int main() {
  auto p = std::make_shared<int>(7);
  int s = 0;
  VECTORIZE_OVER(i, 3);
    s += read(p);
  END_VECTORIZE;
  std::printf("%d\n", s);
}
