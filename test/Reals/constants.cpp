// Constants, and the branches that they rule out, need nothing of a device.
// RUN: %check-targets %s -- -std=c++20
// RUN: offloadcc++ -std=c++20 -c --offload-targets=opencl %s -o %t.o
// RUN: offloadcc --list-images %t.o | FileCheck %s --implicit-check-not=fp64
// CHECK: target: opencl
#include <cmath>
#include <cstdio>
#include <liboffload>
#include <numbers>

constexpr double radians(double degrees) { return degrees * std::numbers::pi / 180; }
const double gravity = 9.81;
const bool extended = false;

GPUKERN void apply(float *x) {
  VECTORIZE_OVER(i, 1);
    const double half = 0.5;
    const float tau = 2 * M_PI;
    x[0] *= tau;
    x[1] *= float(radians(30));
    x[2] *= float(half * gravity);
    x[3] *= float(1 / std::sqrt(2.0));
    x[4] *= static_cast<float>(std::pow(2.0, -3));
    x[5] *= int(M_E * 10);
    x[6] = M_PI > 3 ? x[6] + 1 : 0;
    x[7] = extended ? float(x[7] * 0.1L) : x[7] + float(M_PIl);
  END_VECTORIZE;
}

int main() {
  float x[] = {1, 1, 1, 1, 1, 1, 1, 1};
  apply(x);
  for (float each : x)
    std::printf("%a\n", each);
}
