// A target that is asked for at run time runs the code, or fails with the reason.
// RUN: offloadcc %s -o %t 2>&1 | FileCheck %s --check-prefix=BUILD
// RUN: env OFFLOADCC_TARGET=cpu_openmp %t | FileCheck %s --check-prefixes=FIRST,SECOND
// RUN: %t | FileCheck %s --check-prefixes=FIRST,SECOND
// BUILD: warning: {{.*}} is not built for 'opencl': {{.*}}
// FIRST: first 2
// SECOND: second 6

// RUN: env OFFLOADCC_TARGET=opencl not %t 2>&1 | FileCheck %s --check-prefix=DROPPED
// DROPPED: target 'opencl' was not built: the code was built for cpu_openmp

// RUN: env OFFLOADCC_TARGET=cpu_serial not %t 2>&1 | FileCheck %s --check-prefix=UNBUILT
// UNBUILT: target 'cpu_serial' was not built: the code was built for cpu_openmp, opencl, cuda

// RUN: env OFFLOADCC_TARGET=vulkan not %t 2>&1 | FileCheck %s --check-prefix=UNKNOWN
// UNKNOWN: unknown target 'vulkan' in OFFLOADCC_TARGET

// RUN: rm -rf %t.none && mkdir %t.none
// RUN: env OCL_ICD_VENDORS=%t.none/ OFFLOADCC_TARGET=opencl not %t 2>&1 | FileCheck %s --check-prefix=ABSENT
// RUN: env OFFLOADCC_TARGET=opencl:99 not %t 2>&1 | FileCheck %s --check-prefix=ABSENT
// ABSENT: target 'opencl' is not available: {{.+}}

// RUN: env CUDA_VISIBLE_DEVICES=-1 OFFLOADCC_TARGET=cuda not %t 2>&1 | FileCheck %s --check-prefix=CUDA
// CUDA: target 'cuda' is not available: {{.+}}
#include <stdio.h>

int main(void) {
  int narrow = 1;
  __blockingoffload { narrow *= 2; }
  printf("first %d\n", narrow);
  long double wide = narrow;
  __blockingoffload { wide *= 3; }
  printf("second %.0Lf\n", wide);
}
