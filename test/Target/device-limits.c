// RUN: %check-targets %s

// No kernel has more arguments or tables than every OpenCL device takes.
// RUN: %if !gpu %{ offloadcc --offload-targets=opencl --save-temps -c %s -o %t.targets/limits.o %}
// RUN: %if !gpu %{ FileCheck %s --implicit-check-not='{{^__constant}}' < %t.targets/device-limits.cl %}
// CHECK: {{^}}__constant constant_tables tables
// CHECK: __kernel void {{.*}}_arguments0(
// CHECK-COUNT-127: {{^    [^ ].*,$}}
// CHECK-NEXT: {{^    [^ ].*\) \{$}}

// Programs that ask for more than OpenCL or CUDA promise.
#include <liboffload>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#define TEN(X, n) X(n##0) X(n##1) X(n##2) X(n##3) X(n##4) X(n##5) X(n##6) X(n##7) X(n##8) X(n##9)
#define SIXTY(X) TEN(X, 1) TEN(X, 2) TEN(X, 3) TEN(X, 4) TEN(X, 5) TEN(X, 6)

#define TABLE(n) static const short table##n[3] = {n, -n, 3 * n};
#define LOOK_UP(n) +table##n[i] * n
TEN(TABLE, 1)

#define PARAMETERS(n) , char c##n, _Bool b##n, float f##n, double d##n, int *p##n
#define ARGUMENTS(n) , -n, n % 3, n + 0.5f, n + 0.25, cells[n]
#define USE(n) p##n[i] = 4 * (c##n * 7 + b##n + f##n + d##n) + bias;
static int cells[70][3], bias = 5;

GPUKERN void many(long *sums SIXTY(PARAMETERS)) {
  VECTORIZE_OVER(i, 3);
    SIXTY(USE)
    sums[i] = bias TEN(LOOK_UP, 1);
  END_VECTORIZE;
}

static struct Page {
  _Alignas(4096) int first;
  _Alignas(256) int second;
} pages[2];

int main(void) {
  long sums[3];
  many(sums SIXTY(ARGUMENTS));
  printf("%ld %ld %ld\n", sums[0], sums[1], sums[2]);
  for (int n = 10; n < 70; n++)
    printf("%d\n", cells[n][n % 3]);

  uint64_t bits[3] = {0};
  double unordered[] = {0, NAN};
  VECTORIZE_OVER(i, 2);
    pages[i].first = ilogb(unordered[i]);
    pages[i].second = ilogbf(unordered[i]) / 2 + (uintptr_t)&pages[i] % 4096;
    if (i == 0) {
      const double usual = NAN, boxed = -__builtin_nan("0x1234");
      const float signalling = __builtin_nansf("5");
      memcpy(&bits[i], &usual, sizeof usual);
      memcpy(&bits[i + 1], &boxed, sizeof boxed);
      memcpy(&bits[i + 2], &signalling, sizeof signalling);
    }
  END_VECTORIZE;
  printf("%d %d %d %d\n", pages[0].first, pages[0].second, pages[1].first, pages[1].second);
  printf("%lx %lx %lx\n", bits[0], bits[1], bits[2]);
}
