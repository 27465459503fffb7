// RUN: %check-targets %s %or-cpu-only --large -- %offered -O0 2>&1 | FileCheck %s --implicit-check-not='is offloaded'
// CHECK-COUNT-9: declined.cpp:{{.*}} 'std::{{.*}}' stays on the host
// What takes a lock is declined, and runs the same steps on the host's threads.
#include "Inputs/samples.h"

#include <mutex>

static std::mutex mutex;

// No target takes a call of this.
static int locked(int x) {
  const std::lock_guard guard(mutex);
  return x;
}

int main() {
  for (int n : {LENGTHS}) {
    std::vector<int> a = sample(n, 5000), b(n), c(2 * n);
    auto less = [](int x, int y) { return locked(x) / 10 < y / 10; };
    auto matrix = [](int x) { return Matrix(locked(x)); };

    long total = 0;
    std::for_each(par, ALL(a), [&](int x) {
      const std::lock_guard guard(mutex);
      total += x;
    });
    std::printf("%ld\n", total);
    std::printf("%ld\n", long(std::transform_reduce(par, ALL(a), Matrix(2), std::multiplies<>(), matrix)));
    std::transform_inclusive_scan(par, ALL(a), b.begin(), std::plus<>(), locked);
    show("scan", b);
    std::printf("%td\n", std::find_if(par, ALL(a), [](int x) { return locked(x) == 4999; }) - a.begin());
    std::printf("%td\n", std::max_element(par, ALL(a), less) - a.begin());
    show("copy_if", b, std::copy_if(par, ALL(a), b.begin(), [](int x) { return locked(x) % 3; }) - b.begin());
    std::stable_sort(par, ALL(a), less);
    std::merge(par, ALL(a), ALL(a), c.begin(), less);
    c.erase(std::unique(par, ALL(c), [](int x, int y) { return locked(x) == y; }), c.end());
    show("sorted, merged and unique", c);
  }
}
