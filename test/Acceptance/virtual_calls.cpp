// RUN: %check-targets %s --gcc --nvcc
//
// Virtual calls and function pointers on host-built objects, with no domain written.
#include <cstdio>
#include <liboffload>
#include <memory>
#include <vector>

struct Element {
  virtual ~Element() = default;
  virtual void track(double &x, double &px) const = 0;
};
struct Drift : Element {
  explicit Drift(double length) : length(length) {}
  void track(double &x, double &px) const override { x += length * px; }
  double length;
};
struct Kick : Element {
  explicit Kick(std::vector<double> strengths) : strengths(std::move(strengths)) {}
  void track(double &x, double &px) const override {
    double power = x;
    for (double k : strengths)
      px -= k * power, power *= x;
  }
  std::vector<double> strengths;
};

static double squared(double x) { return x * x; }
static double negated(double x) { return -x; }

int main(int argc, char **) {
  std::vector<std::unique_ptr<Element>> line;
  for (int cell = 0; cell < 8; ++cell) {
    line.push_back(std::make_unique<Drift>(0.5));
    line.push_back(std::make_unique<Kick>(std::vector<double>{0.3, 0.01 * cell}));
  }
  double (*observe)(double) = argc > 5 ? negated : squared;
  std::vector<double> result(500);

  __blockingoffload(observe) {
    VECTORIZE_OVER(i, result.size());
      double x = 0.001 * i, px = 0;
      for (const auto &element : line)
        element->track(x, px);
      Drift last(2.0);
      const Element &base = last;
      base.track(x, px);
      result[i] = observe(x);
    END_VECTORIZE;
  };

  double sum = 0;
  for (double value : result)
    sum += value;
  std::printf("%.6f\n", sum);
}
