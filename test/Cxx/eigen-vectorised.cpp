// With no macro, Eigen computes through intrinsics, and its solvers hold code for large matrices.
// RUN: %check-targets %s --targets cpu_openmp -- -O1 -Werror -isystem /usr/include/eigen3
#include <Eigen/Cholesky>
#include <cstdio>
#include <liboffload>

int main() {
  Eigen::Matrix2d out[5];
  VECTORIZE_OVER(i, 5);
    Eigen::Matrix2d a;
    a << 4 + i, 1, 1, 3;
    const Eigen::Matrix2d x = a.llt().solve(a * a.cwiseMax(2));
    out[i] = x;
  END_VECTORIZE;
  for (const Eigen::Matrix2d &x : out)
    std::printf("%.6f %.6f\n", x(0, 0), x(1, 0));
}
