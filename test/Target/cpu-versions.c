// With no -march, a program holds code for the baseline and for AVX2, and runs what the CPU can.
// Only the version for AVX2 can fuse, so -ffp-contract=fast shows which has run.
// RUN: offloadcc -O2 -ffp-contract=fast --offload-targets=cpu_openmp %s -o %t
// RUN: qemu-x86_64 -cpu qemu64 %t | FileCheck %s --check-prefix=BASELINE
// RUN: qemu-x86_64 -cpu max,-fma %t | FileCheck %s --check-prefix=BASELINE
// RUN: qemu-x86_64 -cpu max %t | FileCheck %s --check-prefix=NEWER
// RUN: llvm-objdump -d %t | grep -q 'vfm.*ymm'

// A CPU that is named is the only one.
// RUN: offloadcc -O2 -ffp-contract=fast -march=x86-64 --offload-targets=cpu_openmp %s -o %t.named
// RUN: qemu-x86_64 -cpu max %t.named | FileCheck %s --check-prefix=BASELINE

// By default both give the bits of Clang, which does not fuse without -march.
// RUN: offloadcc -O2 --offload-targets=cpu_openmp %s -o %t.default
// RUN: qemu-x86_64 -cpu max %t.default | FileCheck %s --check-prefix=BASELINE
// RUN: llvm-objdump -d %t.default | grep -q 'vmulpd.*ymm'
#include <stdio.h>
#include <xobjects/headers/common.h>

GPUKERN void residue(int n, double *x) {
  VECTORIZE_OVER(i, n);
  x[i] = x[i] * x[i] - 1;
  END_VECTORIZE;
}

// Only a fused product keeps the last bit.
// BASELINE: 0x1p-29 0x1p-29
// NEWER: 0x1.00000002p-29 0x1.00000002p-29
int main(void) {
  double x[37];
  for (int i = 0; i < 37; i++)
    x[i] = 1 + 0x1p-30;
  residue(37, x);
  printf("%a %a\n", x[0], x[36]);
}
