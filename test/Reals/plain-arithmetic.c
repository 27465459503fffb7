// Arithmetic that always runs needs no strict version: its lanes round and trap as the caller does.
// RUN: rm -rf %t && mkdir %t && cd %t && offloadcc -O2 -march=native -c --save-temps %s
// RUN: ls | FileCheck %s --implicit-check-not=strict
// CHECK: cpu_openmp.c
// RUN: %check-targets --targets cpu_serial,cpu_openmp %s
#define _GNU_SOURCE
#include <fenv.h>
#include <liboffload>
#include <stdio.h>

enum { N = 1000003 };
static double x[N], y[N];

GPUKERN void divide(int n) {
  VECTORIZE_OVER(i, n);
    y[i] = 1 / x[i];
  END_VECTORIZE;
}

int main(void) {
  // The zeros behind the count would trap.
  for (int i = 0; i < N - 20; i++) x[i] = 3;
  divide(N - 20);
  const double nearest = y[0];
  fesetround(FE_UPWARD);
  feenableexcept(FE_DIVBYZERO);
  divide(N - 20);
  int above = 0;
  for (int i = 0; i < N; i++) above += y[i] > nearest;
  printf("%d\n", above);
}
