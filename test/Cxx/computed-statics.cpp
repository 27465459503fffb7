// RUN: %check-targets %s --linked -- %S/Inputs/computed-statics.cpp
#include <array>
#include <cmath>
#include <cstdio>
#include <liboffload>
#include <map>
#include <string>
#include <unordered_map>
#include <vector>

int squared(int);

static std::vector<int> primes(int below) {
  std::vector<int> found;
  for (int n = 2; n < below; ++n) {
    bool divides = false;
    for (int p : found)
      divides |= n % p == 0;
    if (!divides)
      found.push_back(n);
  }
  return found;
}

static int prime(int i) {
  static const std::vector<int> all = primes(100);
  static const int last = all.back();
  return all[i] + last;
}

static int named(int i) {
  static const std::map<int, std::string> names{{0, "none"}, {1, "one"}};
  static const std::unordered_map<int, int> doubled{{3, 6}, {4, 8}};
  return doubled.at(names.at(i % 2).size());
}

template <int Count> inline double root(int i) {
  static const std::array<double, Count> table = [] {
    std::array<double, Count> roots;
    for (int k = 0; k < Count; ++k)
      roots[k] = std::sqrt(static_cast<long double>(k));
    return roots;
  }();
  return table[i % Count];
}

int main() {
  int out[16];
  for (int round = 0; round < 2; ++round) {
    __blockingoffload {
      static int runs = primes(20).size();
      ++runs;
      VECTORIZE_OVER(i, 16);
        out[i] = prime(i) + named(i) + int(1000 * root<5>(i)) + int(root<7>(i)) + squared(i) + runs;
      END_VECTORIZE;
    }
    std::printf("%d %d %d %d\n", out[0], out[2], out[15], prime(3));
  }
}
