// OpenMP offloading, with data directives and a reduction of the author's.
// RUN: %check-targets --launches 22 %s -- -std=c++20 -fopenmp --offload-parallel -w
#include <cstdio>
#include <omp.h>
#include <vector>
struct Peak { double value = -1; int at = -1; };
#pragma omp declare reduction(higher : Peak : omp_out = omp_in.value > omp_out.value ? omp_in : omp_out)
static double relaxed(const double *u, int i) { return 0.5 * u[i] + 0.25 * (u[i - 1] + u[i + 1]); }
int main() {
  const int n = 4000;
  std::vector<double> first(n), second(n);
  double *u = first.data(), *v = second.data(), total = 0;
  u[1234] = 1 << 20;
#pragma omp target enter data map(to : u[:n], v[:n])
  for (int step = 0; step < 10; step++) {
#pragma omp target teams distribute parallel for simd
    for (int i = 1; i < n - 1; i++) v[i] = relaxed(u, i);
#pragma omp target teams loop if (target : n > 100)
    for (int i = 1; i < n - 1; i++) u[i] = v[i];
  }
#pragma omp target update from(u[1230:10])
  std::printf("%g\n", u[1235]);
  Peak peak;
#pragma omp target teams distribute parallel for reduction(higher : peak) map(tofrom : peak)
  for (int i = 0; i < n; i++)
    if (u[i] > peak.value) peak = {u[i], i};
#pragma omp target teams distribute reduction(+ : total) map(tofrom : total)
  for (int row = 0; row < 40; row++) {
    double part = 0;
#pragma omp parallel for reduction(+ : part)
    for (int k = 0; k < 100; k++) part += u[100 * row + k];
    total += part;
  }
#pragma omp target exit data map(from : u[:n]) map(release : v[:n])
  std::printf("%g at %d, %.0f\n", peak.value, peak.at, total);
}
