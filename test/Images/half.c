// A device needs no feature for halves, since it computes with them as floats.

// RUN: %check-targets %s --nvcc
// Whether each operator rounds depends on the processor, and on a flag.
// RUN: %if !gpu %{ %check-targets --targets cpu_serial %s -- -march=x86-64 %}
// RUN: %if !gpu %{ %check-targets --targets cpu_serial %s -- -march=x86-64 -fexcess-precision=16 %}
// RUN: offloadcc -O2 -DREAL=float --offload-arch=spirv64,gfx90a %s -o %t
// RUN: env OFFLOADCC_TARGET=cpu_openmp %t > %t.expected
// RUN: %on-rusticl %t | diff - %t.expected

#include <liboffload>
#include <stdio.h>

typedef struct {
  _Float16 small;
  int count;
} Pair;

GPUKERN void count(Pair *p) { p->count++; }

GPUKERN void mix(int n, _Float16 *x, _Float16 a) {
  VECTORIZE_OVER(i, n);
    _Float16 y = -(x[i] + a) / (_Float16)(x[i] * a) - 0.3f16;
    if (y < -1.9f16)
      y += x[i] / a;
    y += +(x[i] / a) / a;
    y++;
    x[i] = y;
  END_VECTORIZE;
}

#ifndef REAL
#define REAL double
#endif
static const _Float16 table[] = {0.1f16, -65504, 0x1p-24f16, __builtin_inff16()};

GPUKERN void convert(const REAL *x, __fp16 *stored, long *whole, _Float16 *largest) {
  VECTORIZE_OVER(i, 8);
    stored[i] = x[i];
    stored[i + 8] = table[i % 4];
    stored[i + 16] = i * 9999L;
    whole[i] = (long)table[i % 3] + !(_Float16)x[i];
    if ((_Float16)x[i] > *largest)
      *largest = x[i];
  END_VECTORIZE;
}

int main(void) {
  // Rounding the first to a float would make a tie of it.
  const REAL reals[8] = {0x1.0020000001p0, 0x1.002p0, 0x1.006p0, 65519, -65520, 0x1p-25, 0x1.8p-24, -0.0};
  __fp16 stored[24];
  long whole[8];
  _Float16 largest = 0;
  convert(reals, stored, whole, &largest);
  for (int i = 0; i < 24; i++)
    printf("%a %ld %g\n", stored[i], whole[i % 8], (double)largest);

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
