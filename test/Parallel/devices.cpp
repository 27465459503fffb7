// RUN: offloadcc++ -O2 -fopenmp --offload-parallel %s -o %t

// With no target named, only the loop with much work for each element is worth its copies.
// RUN: env OFFLOADCC_CUDA_DRIVER=%cuda-stand-in OFFLOADCC_NVRTC=%cuda-stand-in OFFLOADCC_TRACE=%t.json %t | FileCheck %s
// RUN: grep '"cat": "launch"' %t.json | FileCheck %s --check-prefix=CHOICE
// CHOICE:      "target": "cpu_openmp"
// CHOICE-NEXT: "target": "cuda"

// A device cannot grow the host's vectors, so the host runs that loop again.
// RUN: env OFFLOADCC_TARGET=opencl OFFLOADCC_TRACE=%t.json %t | FileCheck %s
// RUN: grep '"cat": "skip"' %t.json | count 1
#include <cstdio>
#include <vector>

int main(int count, char **) {
  const int n = 100 * count;
  std::vector<int> a(n), b(n);
  std::vector<std::vector<int>> rows(n);
#pragma omp parallel for
  for (int i = 0; i < n; i++)
    a[i] = i;
#pragma omp parallel for
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      b[i] += a[j] < a[i];
#pragma omp parallel for
  for (int i = 0; i < n; i++)
    rows[i].push_back(b[i]);
  // CHECK: 1 99
  std::printf("%zu %d\n", rows[7].size(), rows[99][0]);
}
