// Launches before main and after it, each with an image of its own and an empty cache.

// RUN: offloadcc++ -O2 -march=native --offload-split=per_kernel %s -o %t
// RUN: rm -rf %t.cache
// RUN: env OFFLOADCC_TARGET=opencl OFFLOADCC_CACHE=%t.cache POCL_KERNEL_CACHE=0 %t | FileCheck %s
// RUN: env OFFLOADCC_TARGET=opencl OFFLOADCC_CACHE=%t.cache %t | FileCheck %s
// RUN: env OFFLOADCC_TARGET=cpu_openmp %t | FileCheck %s
// RUN: %check-cuda --prints 21 %t
// CHECK: {{^21$}}

#include <cstdio>

static int value = 1;

static struct Launcher {
  Launcher() {
    __blockingoffload { value += 1; };
  }
  ~Launcher() {
    __blockingoffload { value += 1; };
    printf("%d\n", value);
  }
} launcher;

int main() {
  __blockingoffload { value *= 10; };
}
