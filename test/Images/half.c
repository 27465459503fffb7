// _Float16 needs fp16 of an OpenCL device, which none of those here has.

// RUN: %if !gpu %{ %check-targets --targets cpu_serial,cpu_openmp %s %}
// Whether each operator rounds depends on the processor, and on a flag.
// RUN: %if !gpu %{ %check-targets --targets cpu_serial %s -- -march=x86-64 %}
// RUN: %if !gpu %{ %check-targets --targets cpu_serial %s -- -march=x86-64 -fexcess-precision=16 %}
// RUN: offloadcc -O2 --offload-arch=spirv64,gfx90a %s -o %t 2>&1 | FileCheck %s --check-prefix=CUDA
// CUDA: warning: {{.*}}'cuda'{{.*}}'_Float16'
// RUN: %on-rusticl not %t 2>&1 | FileCheck %s

#include <liboffload>
#include <stdio.h>

typedef struct {
  _Float16 small;
  int count;
} Pair;

GPUKERN void count(Pair *p) { p->count++; }

GPUKERN void mix(int n, _Float16 *x, _Float16 a) {
  VECTORIZE_OVER(i, n);
    // CHECK: counted 2
    // CHECK: half.c:[[#@LINE+1]]:{{.*}} feature not supported: fp16
    _Float16 y = -(x[i] + a) / (_Float16)(x[i] * a) - 0.3f16;
    if (y < -1.9f16)
      y += x[i] / a;
    y += +(x[i] / a) / a;
    y++;
    x[i] = y;
  END_VECTORIZE;
}

int main(void) {
  Pair p = {1, 1};
  count(&p);
  printf("counted %d\n", p.count);
  _Float16 x[37];
  for (int i = 0; i < 37; i++)
    x[i] = 0.37 * (i + 1);
  mix(37, x, 1.7);
  for (int i = 0; i < 37; i++)
    printf("%a\n", (double)x[i]);
}
