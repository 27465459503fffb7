// RUN: %check-targets %s
// The average of each plane, in one map over all cells. Runs in parallel.
#include <cstdio>
#include <liboffload>
#include <vector>
void average(int area, int nz, const double *field, double *mean) {
  VECTORIZE_OVER(c, area * nz);
  mean[c / area] += field[c] / area;
  END_VECTORIZE;
}
int main() {
  const int area = 4096, nz = 4;
  std::vector<double> field(area * nz), mean(nz);
  for (size_t c = 0; c < field.size(); c++)
    field[c] = 1 + c / area;
  average(area, nz, field.data(), mean.data());
  std::printf("%g %g %g %g\n", mean[0], mean[1], mean[2], mean[3]);
}
