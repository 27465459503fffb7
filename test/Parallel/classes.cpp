// Constructs in templates, members and lambdas, over iterators, and with objects in their clauses.
// RUN: %check-targets --launches 10 %s -- -std=c++20 -fopenmp --offload-parallel
// RUN: offloadcc++ -std=c++20 -O2 -fopenmp --offload-parallel -Rpass=offload -c %s -o %t.o 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not="stays on the host"
// CHECK-COUNT-9: is offloaded to cpu_openmp, opencl, cuda
#include <array>
#include <complex>
#include <cstdio>
#include <numeric>
#include <vector>

using Complex = std::complex<double>;
#pragma omp declare reduction(+ : Complex : omp_out += omp_in)

struct Field {
  std::vector<int> values;
  long total = 0;
  int spare = 1;

  explicit Field(int n) : values(n) {
#pragma omp parallel for
    for (size_t i = 0; i < values.size(); ++i)
      values[i] = i % 17;
  }
  void sum() {
#pragma omp parallel for reduction(+ : total) private(spare)
    for (auto it = values.begin(); it != values.end(); ++it) {
      spare = 2 * *it;
      total += spare;
    }
  }
};

template <class T> T twice(std::vector<T> &list, const T &extra) {
  T largest = 0;
#pragma omp parallel for reduction(max : largest) firstprivate(extra)
  for (T &x : list)
    largest = std::max(largest, x = 2 * x + extra);
  return largest;
}

// Its team is that of its caller.
static void addRow(std::vector<int> &to, int amount) {
#pragma omp for nowait
  for (int i = 0; i < int(to.size()); i++)
    to[i] += amount;
}

int main() {
  Field field(300), empty(0);
  field.sum();
  empty.sum();
  std::vector<float> reals(100, 1.5f);
  std::printf("%ld %ld %d %d %g\n", field.total, empty.total, field.spare, twice(field.values, 1), twice(reals, 2.f));

  std::vector<int> weights = {1, 2, 3}, out(90);
  auto fill = [&, offset = 5](int step) {
#pragma omp parallel for firstprivate(weights)
    for (auto it = out.begin(); it < out.end(); it += step)
      *it = weights[(it - out.begin()) % 3] + offset;
  };
  fill(2);
#pragma omp parallel
  for (int pass = 0; pass < 3; pass++) {
    addRow(out, pass);
#pragma omp barrier
#pragma omp single
    out[pass] *= 2;
  }
  std::printf("%d\n", std::accumulate(out.begin(), out.end(), 0));

  Complex z = 1;
  std::array<int, 40> list{};
#pragma omp parallel for reduction(+ : z)
  for (int i = 0; i < 64; i++)
    z += Complex(i, -i);
  int plain[50] = {};
#pragma omp parallel for
  for (int &x : plain)
    x = list[3] + 4;
#pragma omp parallel
  {
    std::vector<int> scratch(4);
    int mine = 0;
#pragma omp for
    for (int i = 0; i < 40; i++) {
      for (int k = 0; k < 4; k++)
        scratch[k] = i * k;
      mine += list[i] = scratch[3] - scratch[1];
    }
#pragma omp atomic
    plain[0] += mine;
  }
  std::vector<std::pair<int, int>> pairs(300, {1, 2});
#pragma omp parallel for
  for (auto it = list.rbegin(); it < list.rend(); ++it) {
    auto [whole, rest] = std::pair(*it / 3, *it % 3);
    auto &[one, two] = pairs[rest];
    *it = whole * two + one;
  }
  std::printf("%g %g %d %d %d\n", z.real(), z.imag(), plain[0], plain[49], list[39]);
}
