// RUN: offloadcc -O2 -march=x86-64-v3 -c %s -o %t.o
// RUN: llvm-objdump -dr %t.o | FileCheck %s --check-prefix=VECTOR
// RUN: offloadcc -O2 -march=x86-64-v3 --offload-math=exact -c %s -o %t.o
// RUN: llvm-objdump -dr %t.o | FileCheck %s --check-prefix=EXACT --implicit-check-not=vfmadd --implicit-check-not=_ZGV
// VECTOR-DAG: _ZGVdN4v_exp
// VECTOR-DAG: vfmadd{{[0-9]+}}pd
// EXACT: R_X86_64_PLT32 exp
#include <xobjects/headers/common.h>

GPUKERN void grow(int n, double a, double *y) {
  VECTORIZE_OVER(i, n);
  y[i] = a * exp(y[i]) + 1;
  END_VECTORIZE;
}
