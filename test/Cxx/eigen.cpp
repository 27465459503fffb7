// Eigen's fixed-size matrices, with a small system solved in each iteration.
// RUN: %check-targets %or-cpu-only %s -- -Werror -DEIGEN_DONT_VECTORIZE -isystem /usr/include/eigen3
// The decompositions would take a quarter of a pack.
// RUN: %if thorough && !pack %{ %check-targets %S/Inputs/eigen-decompositions.cpp --large \
// RUN:   -- -Werror -DEIGEN_DONT_VECTORIZE -isystem /usr/include/eigen3 %}
#include <Eigen/Dense>
#include <cmath>
#include <cstdio>
#include <liboffload>
#include <vector>

int main() {
  const int n = 11;
  std::vector<Eigen::Matrix3d> systems(n);
  std::vector<Eigen::Vector3d> solutions(n);
  std::vector<double> checks(n);
  for (int i = 0; i < n; ++i)
    systems[i] << 1, 2, i, 4 + i, 1, 0, 2, -1, 7;
  __blockingoffload {
    VECTORIZE_OVER(i, n);
      const Eigen::Vector3d b(1, i, 3);
      Eigen::Matrix3d normal = systems[i].transpose() * systems[i];
      solutions[i] = systems[i].partialPivLu().solve(b);
      Eigen::Vector3d again = normal.ldlt().solve(systems[i].transpose() * b);
      Eigen::Vector3d third = systems[i].inverse() * b;
      checks[i] = (again - solutions[i]).norm() + (third - again).cwiseAbs().maxCoeff();
    END_VECTORIZE;
  }
  for (int i = 0; i < n; ++i)
    std::printf("%.6f %.6f %.6f %d\n", solutions[i][0], solutions[i][1], solutions[i][2], checks[i] < 1e-9);
}
