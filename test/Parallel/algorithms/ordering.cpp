// RUN: %check-targets %s %or-cpu-only --large -- %offered 2>&1 | FileCheck %s %all-taken
// CHECK-COUNT-8: ordering.cpp:{{.*}} 'std::{{.*}}' is offloaded to
// Compaction, merging and sorting.
// The last length spans two of the windows of unique.
#define LENGTHS 0, 1, 2, 3, 5, 17, 513, 1024, 1025, 4097, 1100000
#include "Inputs/samples.h"

int main() {
  for (int n : {LENGTHS}) {
    std::vector<int> a = sample(n, 5000), b = sample(n / 3, 5000, 2), c(n + n / 3, -1);
    auto to = c.begin();
    auto odd = [](int x) { return x % 2; };
    // Elements that differ compare as equal, so an unstable order shows.
    auto byTens = [](int x, int y) { return x / 10 < y / 10; };

    show("copy_if", c, std::copy_if(par_unseq, ALL(a), to, odd) - to);
    show("remove_copy_if", c, std::remove_copy_if(par, ALL(a), to, odd) - to);
    show("remove_copy", c, std::remove_copy(par, ALL(a), to, n ? a[n / 2] + 0 : 0) - to);

    std::stable_sort(par, ALL(a), byTens);
    std::stable_sort(par, ALL(b), byTens);
    show("stable_sort", a);
    show("merge", c, std::merge(par, ALL(a), ALL(b), to, byTens) - to);
    std::sort(par_unseq, ALL(c));
    // Most parts are now in order from the start.
    std::rotate(to, to + n / 7, c.end());
    std::sort(par_unseq, ALL(c));
    show("sort", c);

    show("unique_copy", c, std::unique_copy(par, ALL(a), to) - to);
    a.erase(std::unique(par, ALL(a), [](int x, int y) { return x / 10 == y / 10; }), a.end());
    show("unique", a);
  }
}
