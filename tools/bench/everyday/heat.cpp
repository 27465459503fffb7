// Heat in a block with varying conductivity: a seven-point stencil on the interior of a 3-D array.
#include "measure.h"
#include <vector>

struct Field {
  int nx, ny, nz;
  std::vector<double> cells = std::vector<double>(nx * ny * nz);
  double &operator()(int i, int j, int k) { return cells[(k * ny + j) * nx + i]; }
  double operator()(int i, int j, int k) const { return cells[(k * ny + j) * nx + i]; }
};

static void advance(Field &next, const Field &t, const Field &conductivity, double dt) {
  VECTORIZE_OVER(kk, t.nz - 2);
    const int k = kk + 1;
    VECTORIZE_OVER(jj, t.ny - 2);
      const int j = jj + 1;
      VECTORIZE_OVER(ii, t.nx - 2);
        const int i = ii + 1;
        double around = t(i - 1, j, k) + t(i + 1, j, k) + t(i, j - 1, k) + t(i, j + 1, k) + t(i, j, k - 1) + t(i, j, k + 1);
        next(i, j, k) = t(i, j, k) + dt * conductivity(i, j, k) * (around - 6 * t(i, j, k));
      END_VECTORIZE;
    END_VECTORIZE;
  END_VECTORIZE;
}

int main() {
  Random random;
  Field now{70, 40, 30}, next = now, conductivity = now;
  for (size_t cell = 0; cell < now.cells.size(); ++cell)
    now.cells[cell] = random(), conductivity.cells[cell] = 0.5 + random();
  return measure([&] {
    for (int step = 0; step < 100; ++step) {
      advance(next, now, conductivity, 0.1);
      advance(now, next, conductivity, 0.1);
    }
  }, [&] { return total(now.cells); });
}
