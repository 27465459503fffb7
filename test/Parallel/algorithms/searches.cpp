// RUN: %check-targets %s %or-cpu-only --large -- %offered 2>&1 | FileCheck %s %all-taken
// CHECK-COUNT-13: searches.cpp:{{.*}} 'std::{{.*}}' is offloaded to
// The algorithms that return a place or an answer.
#include "Inputs/samples.h"

int main() {
  for (int n : {LENGTHS}) {
    const std::vector<int> a = sample(n, 50);
    const auto first = a.begin();
    // The last place is past the end, so that nothing is found.
    for (int place : {0, n / 2, std::max(n - 1, 0), n}) {
      std::vector<int> b = a;
      for (int i = place; i < n; i += 1000)
        b[i] = -1;
      auto negative = [](int x) { return x < 0; };
      auto natural = [](int x) { return x >= 0; };
      std::printf("%td %td %td\n", std::find(par, ALL(b), -1) - b.begin(),
                  std::find_if(par_unseq, ALL(b), negative) - b.begin(),
                  std::find_if_not(par, ALL(b), natural) - b.begin());
      std::printf("%d %d %d\n", std::any_of(par, ALL(b), negative), std::none_of(par, ALL(b), negative),
                  std::all_of(par_unseq, ALL(b), natural));
      std::printf("%d %d %d\n", std::equal(par, ALL(a), b.cbegin()), std::equal(par, ALL(a), b.cbegin(), b.cend()),
                  std::equal(par, ALL(a), first, first + place));
      std::printf("%td %td\n", std::mismatch(par, ALL(a), b.cbegin()).second - b.cbegin(),
                  std::mismatch(par, ALL(a), b.cbegin(), b.cend() - n / 3).first - first);
    }

    // Many elements are equal, so these show which of them wins.
    auto byTens = [](int x, int y) { return x / 10 < y / 10; };
    std::printf("%td %td %td\n", std::min_element(par, ALL(a)) - first, std::max_element(par_unseq, ALL(a)) - first,
                std::max_element(par, ALL(a), byTens) - first);
    for (auto [least, greatest] : {std::minmax_element(par, ALL(a)), std::minmax_element(par, ALL(a), byTens)})
      std::printf("%td %td\n", least - first, greatest - first);
  }
}
