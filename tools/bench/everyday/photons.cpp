// Monte Carlo transport of photons through a slab, with a generator in each iteration.
#include "measure.h"
#include <cmath>

class Pcg {
public:
  explicit Pcg(uint64_t seed) : state(seed * 0x9e3779b97f4a7c15u + 1) {}
  float uniform() {
    state = state * 6364136223846793005u + 1442695040888963407u;
    uint32_t mixed = ((state >> 18) ^ state) >> 27, turn = state >> 59;
    uint32_t bits = (mixed >> turn) | (mixed << (-turn & 31));
    return ((bits >> 8) + 0.5f) * 0x1p-24f;
  }

private:
  uint64_t state;
};

int main() {
  const int photons = 100000;
  const float thickness = 4, albedo = 0.95f, g = 0.6f;
  double passed = 0, reflected = 0;
  return measure([&] {
    VECTORIZE_OVER(photon, photons);
      Pcg random(photon);
      float depth = 0, mu = 1, weight = 1;
      while (weight > 0.05f) {
        depth -= mu * std::log(random.uniform());
        if (depth < 0) {
          reflected += weight;
          break;
        }
        if (depth > thickness) {
          passed += weight;
          break;
        }
        weight *= albedo;
        float s = (1 - g * g) / (1 - g + 2 * g * random.uniform());
        float turn = (1 + g * g - s * s) / (2 * g);
        float across = std::sqrt(std::max(0.0f, (1 - mu * mu) * (1 - turn * turn)));
        mu = mu * turn + across * std::cos(6.2831853f * random.uniform());
      }
    END_VECTORIZE;
  }, [&] { return passed + 2 * reflected; });
}
