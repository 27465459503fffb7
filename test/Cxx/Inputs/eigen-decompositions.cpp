// Eigen's decompositions of fixed-size matrices. PoCL takes over a minute to build them.
#include <Eigen/Dense>
#include <cstdio>
#include <liboffload>

int main() {
  const int n = 5;
  double errors[n][4];
  VECTORIZE_OVER(i, n);
    Eigen::Matrix3d a;
    a << 4 + i, 1, 2, 1, 3, i, 2, i, 9;
    const Eigen::Vector3d b(1, 2, i);
    errors[i][0] = (a * a.householderQr().solve(b) - b).norm();
    errors[i][1] = (a * a.colPivHouseholderQr().solve(b) - b).norm();
    const Eigen::JacobiSVD<Eigen::Matrix3d> svd(a, Eigen::ComputeFullU | Eigen::ComputeFullV);
    errors[i][2] = (svd.matrixU() * svd.singularValues().asDiagonal() * svd.matrixV().transpose() - a).norm();
    const Eigen::SelfAdjointEigenSolver<Eigen::Matrix3d> modes(a);
    errors[i][3] = (a * modes.eigenvectors() - modes.eigenvectors() * modes.eigenvalues().asDiagonal()).norm();
  END_VECTORIZE;
  for (auto &row : errors)
    std::printf("%d %d %d %d\n", row[0] < 1e-12, row[1] < 1e-12, row[2] < 1e-12, row[3] < 1e-12);
}
