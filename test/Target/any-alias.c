// RUN: %check-targets %s -- -fno-strict-aliasing

// The option reaches every target. NVRTC never assumes that types keep objects apart.
// RUN: env OFFLOADCC_NVRTC=%real-nvrtc offloadcc -O2 --offload-targets=cuda --offload-arch=sm_90 \
// RUN:   --save-temps -c %s -o %t.targets/real.o
// RUN: FileCheck %s < %t.targets/any-alias.sm_90.ptx
// CHECK: st.global
// CHECK: st.global
// CHECK: ld.global

#include <liboffload>
#include <stdio.h>

typedef struct { long whole; } Whole;
typedef struct { double real; } Real;

GPUKERN void pun(int *a, float *b, Whole *c, Real *d, long *seen) {
  *a = 1;
  *b = 2;
  seen[0] = *a;
  c->whole = 3;
  d->real = 4;
  seen[1] = c->whole;
}

int main(void) {
  int word;
  Whole whole;
  long seen[2];
  pun(&word, (float *)&word, &whole, (Real *)&whole, seen);
  printf("%lx %lx\n", seen[0], seen[1]);
}
