// Large iterations are kept quick to compile, and still give the sequential result.
// RUN: %check-targets --targets cpu_openmp --calls-in-order 2 %s
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: offloadcc -O2 -c --offload-targets=cpu_openmp -Rpass=offload --save-temps %s 2>&1 | FileCheck %s
//
// Without -march, one version serves both old CPUs and callers with traps.
// RUN: ls | FileCheck %s --check-prefix=FILES --implicit-check-not=strict
// FILES: large-iterations.avx2.cpu_openmp.c
// RUN: FileCheck %s --check-prefix=FIRST < large-iterations.cpu_openmp.c
// FIRST: FENV_ACCESS ON
// FIRST: offloadcc_hand_on({{.*}}_avx2, offloadcc_has_avx2() && !offloadcc_has_unusual_floats()
//
// The loop for a failed test calls the map's own iteration.
// RUN: FileCheck %s --check-prefix=SHARED < large-iterations.avx2.cpu_openmp.c
// SHARED:      static OFFLOADCC_INLINED_LATE bool lanes_any
// SHARED:      __attribute__((noinline)) void steps_iteration(
// SHARED:      offloadcc_in_order();
// SHARED:      for (
// SHARED-NEXT:   steps_iteration(i,
#define _GNU_SOURCE
#include <fenv.h>
#include <stdio.h>
#include <xobjects/headers/common.h>

#define TEN(f, k) f(k##0) f(k##1) f(k##2) f(k##3) f(k##4) f(k##5) f(k##6) f(k##7) f(k##8) f(k##9)
#define HUNDRED(f, k) TEN(f, k##0) TEN(f, k##1) TEN(f, k##2) TEN(f, k##3) TEN(f, k##4) \
                      TEN(f, k##5) TEN(f, k##6) TEN(f, k##7) TEN(f, k##8) TEN(f, k##9)
enum { N = 1003 };

#define STEP(k) if (y > k) { y -= from[i] / 4; while (y > 3 * k) y -= 64; }
GPUKERN void steps(int n, const double *from, double *to) {
  // CHECK: [[@LINE+1]]:3: remark: map is vectorised
  VECTORIZE_OVER(i, n);
    double y = from[i];
    HUNDRED(STEP, 1)
    to[i] = y;
  END_VECTORIZE;
}

#define CASE(k) case 2 * k: x[i] += k; break;
GPUKERN void cases(int n, double *x) {
  // CHECK: [[@LINE+1]]:3: remark: map is not vectorised: scalar code is faster, since lanes would part among many cases, at {{.*}}:[[@LINE+2]]
  VECTORIZE_OVER(i, n);
    switch ((int)x[i]) { HUNDRED(CASE, 1) }
  END_VECTORIZE;
}

#define GATHER(k) sum += table[(i * i + k) & 7];
GPUKERN void gathers(int n, double *x) {
  static const double table[] = {1, 2, 3, 5, 8, 13, 21, 34};
  // CHECK: [[@LINE+1]]:3: remark: map is not vectorised: it gathers or divides in too many places
  VECTORIZE_OVER(i, n);
    double sum = x[i];
    HUNDRED(GATHER, 1) HUNDRED(GATHER, 2) TEN(GATHER, 3)
    x[i] = sum;
  END_VECTORIZE;
}

#define LOOP(k) for (int pass = 0; pass < y - k; pass++) y -= 3;
GPUKERN void loops(int n, double *x) {
  // CHECK: [[@LINE+1]]:3: remark: map is not vectorised: lanes would part in too many loops
  VECTORIZE_OVER(i, n);
    double y = x[i];
    HUNDRED(LOOP, 1) TEN(LOOP, 2) TEN(LOOP, 3) TEN(LOOP, 4)
    x[i] = y;
  END_VECTORIZE;
}

int main(void) {
  static double a[N + 1], b[N];
  for (int mode = 0; mode < 2; mode++) {
    fesetround(mode ? FE_UPWARD : FE_TONEAREST);
    for (int i = 0; i <= N; i++)
      a[i] = 2 * i + 100;
    steps(N, a, b);
    cases(N, b);
    gathers(N, b);
    loops(N, b);
    steps(N, a, a + 1);
    fesetround(FE_TONEAREST);
    for (int i = 0; i < N; i += 17)
      printf("%.17g %.17g\n", a[i], b[i]);
  }
}
