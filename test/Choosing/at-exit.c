// A kernel is first compiled at exit: in a handler that is older than the driver, in a destructor
// of the program, and in one of a library.
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: offloadcc -O2 -DLIBRARY -shared -fPIC %s -o liblast.so
// RUN: offloadcc -O2 --offload-split=per_kernel %s -Wl,--no-as-needed,-rpath,%t liblast.so -o prog
// RUN: env POCL_KERNEL_CACHE=0 OFFLOADCC_TARGET=opencl ./prog | FileCheck %s
// RUN: env OFFLOADCC_TARGET=opencl OCL_ICD_VENDORS=rusticl.icd RUSTICL_ENABLE=llvmpipe ./prog | FileCheck %s
// RUN: %with-cuda ./prog | FileCheck %s
// CHECK:      main 1
// CHECK-NEXT: handler 2
// CHECK-NEXT: destructor 3
// CHECK-NEXT: library 4
#include <stdio.h>
#include <stdlib.h>

static int x;

#ifdef LIBRARY
__attribute__((destructor)) static void library(void) {
  __blockingoffload { x = 4; }
  printf("library %d\n", x);
}
#else
static void handler(void) {
  __blockingoffload { x *= 2; }
  printf("handler %d\n", x);
}

__attribute__((destructor)) static void destructor(void) {
  __blockingoffload { x |= 1; }
  printf("destructor %d\n", x);
}

int main(void) {
  atexit(handler);
  __blockingoffload { x++; }
  printf("main %d\n", x);
}
#endif
