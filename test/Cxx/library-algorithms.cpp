// libstdc++'s algorithms and views, on local and on outer data.
// RUN: %check-targets %or-cpu-only %s -- -std=c++20
#include <algorithm>
#include <array>
#include <bit>
#include <compare>
#include <cstdio>
#include <liboffload>
#include <numeric>
#include <ranges>
#include <span>
#include <string_view>
#include <tuple>
#include <vector>

struct Version {
  int major;
  double minor;
  auto operator<=>(const Version &) const = default;
};

static long total(std::span<const int> values) {
  return std::accumulate(values.rbegin(), values.rend(), 0L, [](long sum, int v) { return 3 * sum + v; });
}

int main() {
  constexpr int rows = 9, width = 20;
  std::vector<int> data(rows * width);
  for (int k = 0; k < rows * width; ++k)
    data[k] = k * 7919 % 101;
  std::vector<std::array<long, 12>> got(rows);
  __blockingoffload {
    VECTORIZE_OVER(i, rows);
      OFFLOADCC_INDEPENDENT;
      std::span row(data.data() + i * width, width);
      std::array<int, width> own;
      std::copy(row.begin(), row.end(), own.begin());
      auto out = got[i].begin();
      std::nth_element(own.begin(), own.begin() + 7, own.end());
      std::nth_element(row.begin(), row.begin() + 3, row.end(), std::greater<>());
      *out++ = own[7] + 1000 * row[3];
      std::make_heap(own.begin(), own.end());
      std::sort_heap(own.begin(), own.end());
      *out++ = total(own) + total(row.subspan(2, 5));
      *out++ = std::lower_bound(own.begin(), own.end(), 50) - own.begin();
      std::rotate(own.begin(), own.begin() + i, own.end());
      std::reverse(row.begin(), row.end());
      *out++ = std::inner_product(own.begin(), own.end(), row.begin(), 0L);
      auto [low, high] = std::minmax_element(row.begin(), row.end());
      *out++ = *high - std::clamp(*low, 3, 5);
      *out++ = std::ranges::count_if(own, [&](int v) { return v > row[0]; });
      long even = 0;
      for (int v : row | std::views::filter([](int v) { return v % 2 == 0; }) |
                       std::views::transform([](int v) { return v / 2; }))
        even += v;
      *out++ = even;
      int first, second;
      std::tie(first, second) = std::make_tuple(own[0], row[0]);
      std::tuple<int &, long, int> mixed(row[1], second, first);
      std::get<0>(mixed) += std::apply([](auto... v) { return int((v + ...)); }, mixed);
      *out++ = row[1] + (std::pair(first, second) < std::pair(second, first));
      *out++ = (Version{int(i % 2), 0.5} < Version{1, i / 8.0}) + 2 * (first <=> second > 0);
      *out++ = std::popcount(unsigned(first)) + std::bit_width(unsigned(second)) + std::gcd(first, 12);
      std::string_view text = "alpha beta gamma";
      *out++ = text.substr(i).find("ta") + text.starts_with("al");
      std::partial_sum(own.begin(), own.end(), own.begin());
      *out++ = std::next_permutation(own.begin(), own.end()) + own[width - 2];
    END_VECTORIZE;
  }
  for (auto &row : got) {
    for (long value : row)
      std::printf("%ld ", value);
    std::puts("");
  }
}
