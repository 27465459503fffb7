// A plain loop keeps the last bits of the scalar math library. Fast math lets it have lanes, and lets it sum in any order.
// RUN: %check-targets --targets cpu_openmp %s
// RUN: offloadcc++ -O2 -march=native -Rpass=offload --offload-targets=cpu_openmp -c %s -o %t.o 2>&1 \
// RUN:   | FileCheck %s --check-prefixes=CHECK,PRECISE --implicit-check-not=schedule
// RUN: offloadcc++ -O2 -march=native -ffast-math -Rpass=offload --offload-targets=cpu_openmp -c %s -o %t.o 2>&1 \
// RUN:   | FileCheck %s --check-prefixes=CHECK,FAST
#include <cmath>
#include <cstdio>
#include <cstring>
#include <liboffload>
#include <vector>

int main() {
  std::vector<double> x(30000), y(30000);
  double sum = 0;
  __blockingoffload {
    // CHECK-DAG: :[[@LINE+2]]:5: remark: this loop is offloaded
    // CHECK-DAG: :[[@LINE+1]]:5: remark: map is vectorised
    for (size_t i = 0; i < x.size(); i++)
      x[i] = std::sqrt(i * 0.01) * 1.1 + 0.3;
    // CHECK-DAG: :[[@LINE+3]]:5: remark: this loop is offloaded
    // PRECISE-DAG: :[[@LINE+2]]:5: remark: map is not vectorised: lanes would change the last bits
    // FAST-DAG: :[[@LINE+1]]:5: remark: map is vectorised
    for (size_t i = 0; i < x.size(); i++)
      y[i] = std::exp(x[i]) * std::sin(x[i]);
    // PRECISE-DAG: :[[@LINE+2]]:5: remark: this loop runs in order
    // FAST-DAG: :[[@LINE+1]]:5: remark: this loop is offloaded
    for (double value : y)
      sum += value;
  };
  unsigned long hash = 0, bits;
  for (double value : y) {
    std::memcpy(&bits, &value, sizeof bits);
    hash = hash * 31 + bits;
  }
  std::printf("%lu %a\n", hash, sum);
}
