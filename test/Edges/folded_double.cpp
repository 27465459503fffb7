// RUN: %check-targets %s
// RUN: offloadcc++ -c %s -o %t.o
// RUN: offloadcc --list-images %t.o | FileCheck %s --implicit-check-not=fp64
// A constant that is computed in double.
#include <cmath>
#include <cstdio>
#include <liboffload>
GPUKERN void turn(int n, float *x) {
  VECTORIZE_OVER(i, n);
    x[i] *= float(2 * M_PI);
  END_VECTORIZE;
}
int main() { float x[1] = {3}; turn(1, x); std::printf("%g\n", x[0]); }
// CHECK: target: opencl
