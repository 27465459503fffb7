// The assignment step of k-means, through spans and standard algorithms.
#include "measure.h"
#include <functional>
#include <limits>
#include <numeric>
#include <span>
#include <vector>

struct Points {
  size_t dimensions;
  std::vector<float> values;
  size_t size() const { return values.size() / dimensions; }
  std::span<const float> operator[](size_t k) const { return std::span(values).subspan(k * dimensions, dimensions); }
};

static float squaredDistance(std::span<const float> a, std::span<const float> b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0f, std::plus<>(),
                            [](float x, float y) { return (x - y) * (x - y); });
}

static double assign(const Points &points, const Points &centres, std::span<int> labels) {
  double inertia = 0;
  VECTORIZE_OVER(p, points.size());
    float best = std::numeric_limits<float>::max();
    for (size_t c = 0; c < centres.size(); ++c)
      if (float distance = squaredDistance(points[p], centres[c]); distance < best) {
        best = distance;
        labels[p] = c;
      }
    inertia += best;
  END_VECTORIZE;
  return inertia;
}

int main() {
  Random random;
  Points points{6, std::vector<float>(6 * 100000)}, centres{6, std::vector<float>(6 * 32)};
  std::generate(points.values.begin(), points.values.end(), std::ref(random));
  std::generate(centres.values.begin(), centres.values.end(), std::ref(random));
  std::vector<int> labels(points.size());
  double inertia = 0;
  return measure([&] { inertia = assign(points, centres, labels); }, [&] { return total(labels) + 50 * inertia; });
}
