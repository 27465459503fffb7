// The six kernels of ../kernels, written with classes, lambdas and the standard library.
#include "views.h"
#include <algorithm>
#include <cmath>
#include <complex>
#include <numeric>
#include <span>
#include <tuple>

GPUKERN void triad(int64_t n, double scale, const double *RESTRICT b, const double *RESTRICT c,
                   double *RESTRICT a) {
  std::span<const double> left(b, n), right(c, n);
  std::span<double> sum(a, n);
  for_each_index(n, [=](int64_t i) { sum[i] = left[i] + scale * right[i]; });
}

template <class T> class Grid {
public:
  Grid(T *cells, int64_t nx, int64_t ny) : cells(cells), nx(nx), ny(ny) {}
  int64_t size() const { return nx * ny; }
  T &operator[](int64_t i) const { return cells[i]; }
  std::pair<int64_t, int64_t> position(int64_t i) const { return {i % nx, i / nx}; }
  bool on_edge(int64_t i) const {
    const auto [col, row] = position(i);
    return col == 0 || col == nx - 1 || row == 0 || row == ny - 1;
  }
  double around(int64_t i) const {
    return cells[i - 1] + cells[i + 1] + cells[i - nx] + cells[i + nx];
  }

private:
  T *cells;
  int64_t nx, ny;
};

GPUKERN void stencil(int64_t nx, int64_t ny, double alpha, const double *RESTRICT src,
                     double *RESTRICT dst) {
  const Grid from(src, nx, ny);
  const Grid to(dst, nx, ny);
  for_each_index(from.size(), [&](int64_t i) {
    if (from.on_edge(i))
      to[i] = from[i];
    else
      to[i] = from[i] + alpha * (from.around(i) - 4.0 * from[i]);
  });
}

struct Market {
  double rate, vol;
  double discounted(const double &value, const double &years) const {
    return value * std::exp(-rate * years);
  }
};

class Option {
public:
  Option(const double &spot, const double &strike, const double &years)
      : spot(spot), strike(strike), years(years) {}

protected:
  std::tuple<double, double> distances(const Market &market) const {
    const double spread = market.vol * std::sqrt(years);
    const double d1 =
        (std::log(spot / strike) + (market.rate + 0.5 * market.vol * market.vol) * years) / spread;
    return {d1, d1 - spread};
  }
  double spot, strike, years;
};

struct Call : Option {
  using Option::Option;
  double price(const Market &market) const {
    const auto cdf = [](auto x) { return 0.5 * std::erfc(-0.70710678118654752440 * x); };
    const auto [d1, d2] = distances(market);
    return spot * cdf(d1) - market.discounted(strike, years) * cdf(d2);
  }
};

GPUKERN void black_scholes(int64_t n, double rate, double vol, const double *RESTRICT spot,
                           const double *RESTRICT strike, const double *RESTRICT years,
                           double *RESTRICT price) {
  const Market market{rate, vol};
  for_each_index(n, [&](int64_t i) { price[i] = Call(spot[i], strike[i], years[i]).price(market); });
}

class Orbit {
public:
  explicit Orbit(std::complex<double> c) : c(c) {}
  bool bounded() const { return z.real() * z.real() + z.imag() * z.imag() <= 4.0; }
  Orbit &operator++() {
    z = std::complex(z.real() * z.real() - z.imag() * z.imag(), 2.0 * z.real() * z.imag()) + c;
    return *this;
  }

private:
  std::complex<double> c, z;
};

template <class Test, class Step> int64_t count_while(int64_t limit, Test test, Step step) {
  int64_t count = 0;
  for (; count < limit && test(); ++count)
    step();
  return count;
}

GPUKERN void mandelbrot(int64_t n, int64_t max_iter, const double *RESTRICT c_re,
                        const double *RESTRICT c_im, int64_t *RESTRICT count) {
  for_each_index(n, [&](int64_t i) {
    Orbit orbit({c_re[i], c_im[i]});
    count[i] = count_while(max_iter, [&] { return orbit.bounded(); }, [&] { ++orbit; });
  });
}

GPUKERN void nbody(int64_t n, double softening2, const double *RESTRICT position,
                   const double *RESTRICT mass, double *RESTRICT acceleration) {
  const auto at = [position](int64_t i) {
    return Vector<3>::generate([&](std::size_t k) { return position[3 * i + k]; });
  };
  for_each_index(n, [&](int64_t i) {
    const Vector<3> here = at(i);
    Vector<3> sum;
    for (int64_t j = 0; j < n; j++) {
      const Vector<3> d = at(j) - here;
      const double r2 = std::inner_product(d.begin(), d.end(), d.begin(), softening2);
      sum = sum + d * (mass[j] / (r2 * std::sqrt(r2)));
    }
    for (std::size_t k = 0; k < 3; ++k)
      acceleration[3 * i + k] = sum[k];
  });
}

struct Columns {
  double *x, *px, *y, *py, *zeta, *delta;
  int64_t *lost_at_turn;
};

/// A copy of one row, which is written back when it ends.
class Particle {
public:
  Particle(const Columns &all, int64_t i)
      : x(all.x[i]), px(all.px[i]), y(all.y[i]), py(all.py[i]), zeta(all.zeta[i]),
        delta(all.delta[i]), lost_at_turn(all.lost_at_turn[i]), all(all), i(i) {}
  Particle(const Particle &) = delete;
  ~Particle() {
    std::tie(all.x[i], all.px[i], all.y[i], all.py[i]) = std::tie(x, px, y, py);
    all.zeta[i] = zeta;
    all.delta[i] = delta;
    all.lost_at_turn[i] = lost_at_turn;
  }
  bool alive() const { return lost_at_turn < 0; }

  double x, px, y, py, zeta, delta;
  int64_t lost_at_turn;

private:
  const Columns &all;
  int64_t i;
};

struct Element {
  enum Kind : int64_t { IsDrift, IsMultipole, IsCavity, IsAperture } kind;
  int64_t size;
  const Element *next() const {
    return reinterpret_cast<const Element *>(reinterpret_cast<const int8_t *>(this) + size);
  }
};
struct Drift : Element {
  double length;
  void operator()(Particle &p, int64_t) const {
    const double momentum = 1.0 + p.delta;
    const double step = length / std::sqrt(momentum * momentum - p.px * p.px - p.py * p.py);
    p.x += p.px * step;
    p.y += p.py * step;
    p.zeta += length - momentum * step;
  }
};
struct Multipole : Element {
  int64_t order;
  void operator()(Particle &p, int64_t) const {
    const std::span strength(reinterpret_cast<const double *>(this + 1), 2 * order + 2);
    double re = strength[2 * order], im = strength[2 * order + 1];
    for (int64_t k = order - 1; k >= 0; k--)
      std::tie(re, im) = std::pair(re * p.x - im * p.y + strength[2 * k],
                                   re * p.y + im * p.x + strength[2 * k + 1]);
    p.px -= re;
    p.py += im;
  }
};
struct Cavity : Element {
  double amplitude, wavenumber, phase;
  void operator()(Particle &p, int64_t) const {
    p.delta += amplitude * std::sin(phase - wavenumber * p.zeta);
  }
};
struct Aperture : Element {
  double max_x, max_y;
  void operator()(Particle &p, int64_t turn) const {
    if (std::abs(p.x) > max_x || std::abs(p.y) > max_y)
      p.lost_at_turn = turn;
  }
};

template <class Visitor> void visit(const Element &element, Visitor &&visitor) {
  switch (element.kind) {
  case Element::IsDrift:
    return visitor(static_cast<const Drift &>(element));
  case Element::IsMultipole:
    return visitor(static_cast<const Multipole &>(element));
  case Element::IsCavity:
    return visitor(static_cast<const Cavity &>(element));
  case Element::IsAperture:
    return visitor(static_cast<const Aperture &>(element));
  }
}

struct Lattice {
  const Element *first;
  int64_t length;
  void track(Particle &p, int64_t turn) const {
    const Element *element = first;
    for (int64_t e = 0; e < length; e++, element = element->next()) {
      visit(*element, [&](const auto &known) { known(p, turn); });
      if (!p.alive())
        return;
    }
  }
};

GPUKERN void track(int64_t n, int64_t n_turns, int64_t n_elements, const int8_t *RESTRICT lattice,
                   double *RESTRICT x, double *RESTRICT px, double *RESTRICT y, double *RESTRICT py,
                   double *RESTRICT zeta, double *RESTRICT delta, int64_t *RESTRICT lost_at_turn) {
  const Columns all{x, px, y, py, zeta, delta, lost_at_turn};
  const Lattice ring{reinterpret_cast<const Element *>(lattice), n_elements};
  for_each_index(n, [&](int64_t i) {
    Particle p(all, i);
    for (int64_t turn = 0; turn < n_turns && p.alive(); turn++)
      ring.track(p, turn);
  });
}
