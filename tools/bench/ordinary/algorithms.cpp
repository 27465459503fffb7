// The worst kind: a device could run all of it, so all of it is lowered.
#include <algorithm>
#include <array>
#include <complex>
#include <numeric>
#include <span>
#include <tuple>

template <class T> struct Statistics {
  static T median(std::span<T> values) {
    auto middle = values.begin() + values.size() / 2;
    std::nth_element(values.begin(), middle, values.end());
    return *middle;
  }
  static std::size_t distinct(std::span<T> values) {
    std::sort(values.begin(), values.end());
    return std::unique(values.begin(), values.end()) - values.begin();
  }
  static std::tuple<T, T> range(std::span<const T> values) {
    auto [least, most] = std::minmax_element(values.begin(), values.end());
    return {*least, *most};
  }
};

template struct Statistics<short>;
template struct Statistics<int>;
template struct Statistics<long>;
template struct Statistics<float>;
template struct Statistics<double>;
template struct Statistics<std::pair<int, int>>;
template struct Statistics<std::array<int, 3>>;

std::complex<double> evaluate(std::span<const double> terms, std::complex<double> at) {
  return std::accumulate(terms.begin(), terms.end(), std::complex<double>(),
                         [&](auto sum, double term) { return sum * at + term; });
}
