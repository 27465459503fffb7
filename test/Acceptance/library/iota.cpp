// RUN: %check-targets %s -- -std=c++20
// The iterator of views::iota over a 64-bit integer has a difference type of 128 bits.
#include <cstdio>
#include <liboffload>
#include <ranges>
int main() {
  static long v[1000]; auto first = std::views::iota(0L).begin();
  VECTORIZE_OVER(i, 1000); v[first[i]] = first[i]; END_VECTORIZE;
  std::printf("%ld\n", v[999]);
}
