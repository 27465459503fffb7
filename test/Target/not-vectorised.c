// RUN: offloadcc -Rpass=offload --offload-simd-macro=EACH --emit-source=cpu_openmp %s -o %t.c 2>&1 | FileCheck %s --implicit-check-not="vectorised with" --implicit-check-not="not vectorised"
#include <xobjects/headers/atomicadd.h>
#include <xobjects/headers/common.h>

#define EACH(i, n) for (int i = 0; i < n; i++)

GPUKERN void map(int n, long double *wide) {
  // CHECK-DAG: not-vectorised.c:[[@LINE+1]]:3: remark: map is not vectorised: it uses a type of more than 64 bits, at {{.*}}not-vectorised.c:[[@LINE+2]]
  VECTORIZE_OVER(i, n);
  wide[i] *= 3;
  END_VECTORIZE;
}

GPUKERN void loops(int n, int *y, int *next) {
  // CHECK-DAG: not-vectorised.c:[[@LINE+1]]:3: remark: loop is vectorised with {{[0-9]+}} lanes
  EACH(i, n) y[i]++;
  // CHECK-DAG: not-vectorised.c:[[@LINE+1]]:3: remark: loop is not vectorised: it exits early
  EACH(i, n) {
    if (y[i] < 0)
      break;
    y[i]++;
  }
  // CHECK-DAG: not-vectorised.c:[[@LINE+1]]:3: remark: loop is not vectorised: it uses the result of atomicAdd, at {{.*}}not-vectorised.c:[[@LINE+1]]
  EACH(i, n) y[i] = atomicAdd(next, 1);
  int state = 1;
  // CHECK-DAG: not-vectorised.c:[[@LINE+1]]:3: remark: loop is not vectorised: 'state' carries a value
  EACH(i, n) y[i] = state = state * 5 + 1;
  // CHECK-DAG: not-vectorised.c:{{[0-9]+:[0-9]+}}: remark: loop is not vectorised: it does not count up by one to a fixed end
#pragma omp simd
  for (int i = 0; i < n; i += 3)
    y[i] = 0;
}
