// Sums the fields of sources of three kinds at each probe, through virtual calls.
#include "measure.h"
#include "vec3.h"
#include <memory>
#include <vector>
using V = Vec3<double>;

struct Source {
  virtual ~Source() = default;
  virtual V fieldAt(const V &place) const = 0;
};

struct Charge : Source {
  Charge(V centre, double charge) : centre(centre), charge(charge) {}
  V fieldAt(const V &place) const override {
    V d = place - centre;
    double square = dot(d, d) + 0.01;
    return d * (charge / (square * std::sqrt(square)));
  }
  V centre;
  double charge;
};

struct Wire : Source {
  Wire(V through, V along) : through(through), along(unit(along)) {}
  V fieldAt(const V &place) const override {
    V around = cross(along, place - through);
    return around * (1 / std::max(dot(around, around), 0.01));
  }
  V through, along;
};

struct Plates : Source {
  Plates(double low, double high) : low(low), high(high) {}
  V fieldAt(const V &place) const override { return place[2] > low && place[2] < high ? V{0, 0, 1 / (high - low)} : V{}; }
  double low, high;
};

int main() {
  Random random;
  auto anywhere = [&] { return V{random(), random(), random()}; };
  std::vector<std::unique_ptr<Source>> sources;
  for (int k = 0; k < 20; ++k) {
    V a = anywhere(), b = anywhere();
    sources.push_back(std::make_unique<Charge>(a, b[0] - 0.5));
    sources.push_back(std::make_unique<Wire>(b, a));
    sources.push_back(std::make_unique<Plates>(a[0], a[0] + 0.1 + b[1]));
  }
  std::vector<V> probes(60000);
  std::generate(probes.begin(), probes.end(), anywhere);
  std::vector<double> strength(probes.size());
  return measure([&] {
    VECTORIZE_OVER(p, probes.size());
      V field{};
      for (const auto &source : sources)
        field += source->fieldAt(probes[p]);
      strength[p] = std::sqrt(dot(field, field));
    END_VECTORIZE;
  }, [&] { return total(strength); });
}
