// A device that never allocates takes no pool, and cannot free the host's memory.
// RUN: offloadcc --offload-targets=opencl %s -o %t
// RUN: env OFFLOADCC_TARGET=opencl not %t 2>&1 | FileCheck %s
// RUN: llvm-nm %t | not grep offloadcc_use_pool
#include <stdlib.h>

int main(void) {
  int *none = NULL, *some = malloc(sizeof *some);
  __blockingoffload {
    free(none);
    // CHECK: free-without-pool.c:[[@LINE+1]]:5: the device frees memory that it has not allocated in this call
    free(some);
  }
}
