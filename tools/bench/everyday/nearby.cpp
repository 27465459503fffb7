// Each point collects its near neighbours in a vector of its own, and averages over them.
#include "measure.h"
#include <cmath>
#include <utility>
#include <vector>

int main() {
  Random random;
  const int count = 100000, reach = 24;
  std::vector<float> x(count + 2 * reach), centre(count);
  for (float &place : x)
    place = random();
  return measure([&] {
    VECTORIZE_OVER(i, count);
      std::vector<std::pair<float, int>> near;
      for (int j = 0; j <= 2 * reach; ++j)
        if (float distance = std::abs(x[i + j] - x[i + reach]); distance < 0.2f)
          near.push_back({distance, j});
      std::vector<float> weights(near.size());
      float sum = 0;
      for (size_t k = 0; k < near.size(); ++k)
        sum += weights[k] = 1 / (1 + near[k].first);
      centre[i] = 0;
      for (size_t k = 0; k < near.size(); ++k)
        centre[i] += weights[k] / sum * near[k].second;
    END_VECTORIZE;
  }, [&] { return total(centre); });
}
