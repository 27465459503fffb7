// RUN: %check-targets %s %or-cpu-only --large -- %offered 2>&1 | FileCheck %s %all-taken
// CHECK-COUNT-18: elementwise.cpp:{{.*}} 'std::{{.*}}' is offloaded to
// The algorithms that treat each element by itself.
#include "Inputs/samples.h"

int main() {
  for (int n : {LENGTHS}) {
    std::vector<int> a = sample(n, 10), b = sample(n, 1000, 2), c(n + 1, -1);
    auto to = c.begin();
    auto odd = [](int x) { return x % 2; };

    std::for_each(par, ALL(b), [](int &x) { x += 3; });
    show("for_each", b);
    show("for_each_n", b, std::for_each_n(par_unseq, b.begin(), n / 2, [](int &x) { x *= 2; }) - b.begin());
    show("transform", c, std::transform(par, ALL(a), to, [](int x) { return x * x; }) - to);
    show("in place", b, std::transform(par, ALL(a), b.begin(), b.begin(), std::minus<>()) - b.begin());
    show("copy", c, std::copy(par_unseq, ALL(a), to) - to);
    show("copy_n", c, std::copy_n(par, b.rbegin(), n / 2, to) - to);
    show("move", c, std::move(par, ALL(b), to + 1) - to);
    show("swap_ranges", c, std::swap_ranges(par, ALL(a), to) - to);
    std::reverse(par, ALL(c));
    show("reverse", c);
    show("reverse_copy", c, std::reverse_copy(par, ALL(a), to) - to);

    a = sample(n, 10);
    show("replace_copy", c, std::replace_copy(par, ALL(a), to, 3, 30) - to);
    show("replace_copy_if", c, std::replace_copy_if(par_unseq, ALL(a), to, odd, 8) - to);
    std::replace(par, ALL(a), 4, 5);
    show("replace", a);
    std::replace_if(par, ALL(a), odd, -7);
    show("replace_if", a);

    std::fill(par, ALL(c), 2.5);
    show("fill", c);
    show("fill_n", c, std::fill_n(par_unseq, to, n - 2, 6) - to);
    std::generate(par, ALL(c), [n] { return n; });
    show("generate", c);
    show("generate_n", c, std::generate_n(par, to, n / 3, [] { return 11; }) - to);
  }
}
