// The reflectance of a stack of thin films at each wavelength, in complex numbers.
#include "measure.h"
#include <complex>
#include <vector>
using Complex = std::complex<double>;
struct Film { Complex index; double thickness; };

static double reflectance(const std::vector<Film> &films, double wavelength) {
  const Complex i(0, 1);
  Complex r = 0;
  for (auto below = films.rbegin(), above = below + 1; above != films.rend(); ++below, ++above) {
    Complex fresnel = (above->index - below->index) / (above->index + below->index);
    Complex echo = r * std::exp(4 * M_PI * i * below->index * below->thickness / wavelength);
    r = (fresnel + echo) / (1.0 + fresnel * echo);
  }
  return std::norm(r);
}

int main() {
  Random random;
  std::vector<Film> films{{1, 0}};
  for (int k = 0; k < 24; ++k)
    films.push_back({{k % 2 ? 1.38 : 2.3, 0.002 * random()}, 60 + 60 * random()});
  std::vector<double> spectrum(15000);
  return measure([&] {
    VECTORIZE_OVER(k, spectrum.size());
      spectrum[k] = reflectance(films, 350 + 0.04 * k);
    END_VECTORIZE;
  }, [&] { return total(spectrum); });
}
