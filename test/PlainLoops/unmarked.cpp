// RUN: %check-targets --large %s
// RUN: offloadcc++ -O2 --offload-targets=opencl %s -o %t
// RUN: env OFFLOADCC_TARGET=opencl OFFLOADCC_TRACE=%t.json %t > /dev/null
// RUN: grep '"cat": "launch"' %t.json | FileCheck %s
// CHECK-COUNT-3: launch
// Loops in a block, with no mark at all. The last is a recurrence, and stays in order.
#include <cstdio>
#include <liboffload>
#include <vector>
static void multiply(int n, const std::vector<int> &a, const std::vector<int> &b, std::vector<int> &c) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      int sum = 0;
      for (int k = 0; k < n; k++) sum += a[i * n + k] * b[k * n + j];
      c[i * n + j] = sum;
    }
}
int main() {
  const int n = 96;
  std::vector<int> a(n * n, 1), b(n * n), c(n * n);
  long total = 0;
  __blockingoffload {
    for (size_t k = 0; k < b.size(); k++) b[k] = k % 7;
    multiply(n, a, b, c);
    for (int value : c) total += value;
    for (int k = 1; k < n; k++) c[k] = c[k - 1] / 2 + c[k];
  };
  std::printf("%ld %d\n", total, c[n - 1]);
}
