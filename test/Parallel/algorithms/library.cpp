// RUN: %check-targets %s --targets=cpu_openmp -- %offered -O0
// What is left to libstdc++: other iterators, elements that own memory, and other algorithms.
#include "Inputs/samples.h"

#include <list>
#include <string>

static std::vector<long> hashes(const std::vector<std::string> &words) {
  std::vector<long> result;
  for (const std::string &word : words)
    result.push_back(std::hash<std::string>()(word));
  return result;
}

int main() {
  for (int n : {LENGTHS}) {
    const std::vector<int> input = sample(n, 5000);
    auto odd = [](int x) { return x % 2 != 0; };

    std::list<int> list(ALL(input));
    std::for_each(par, ALL(list), [](int &x) { ++x; });
    show("list", list, std::reduce(par_unseq, ALL(list)));

    std::vector<bool> bits(n);
    std::transform(par_unseq, ALL(input), bits.begin(), odd);
    std::for_each(par, bits.rbegin(), bits.rend(), [](auto bit) { bit.flip(); });
    show("bits", bits);

    std::vector<std::string> words(n), joined(n);
    std::transform(par, ALL(input), words.begin(), [](int x) { return std::string(x % 30, '-') + std::to_string(x); });
    show("concatenated", std::reduce(par, ALL(words), std::string("all")));
    auto longer = [](const std::string &a, const std::string &b) { return b.size() > a.size() ? b : a; };
    std::inclusive_scan(par, ALL(words), joined.begin(), longer, std::string());
    show("longest so far", hashes(joined));
    std::sort(par, ALL(words));
    words.erase(std::unique(par, ALL(words)), words.end());
    show("words", hashes(words));

    std::vector<int> a = input, b = input;
    show("stable_partition", a, std::stable_partition(par, ALL(a), odd) - a.begin());
    std::partial_sort(par, b.begin(), b.begin() + n / 3, b.end());
    b.resize(n / 3);
    show("partial_sort", b);
    std::partial_sort_copy(par, ALL(input), ALL(b), std::greater<>());
    show("partial_sort_copy", b);

    a = input;
    std::sort(a.begin(), a.begin() + n / 4);
    std::sort(a.begin() + n / 4, a.end());
    std::printf("%td\n", std::is_sorted_until(par, ALL(a)) - a.begin());
    std::inplace_merge(par, a.begin(), a.begin() + n / 4, a.end());
    show("inplace_merge", a, std::is_partitioned(par, ALL(a), [](int x) { return x < 99; }));
    a.erase(std::remove_if(par, ALL(a), odd), a.end());
    show("remove_if", a);

    std::vector<int> c(2 * n);
    std::reverse(ALL(b));
    show("set_union", c, std::set_union(par, ALL(a), ALL(b), c.begin()) - c.begin());
  }
}
