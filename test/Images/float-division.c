// Mesa's rusticl does not promise to round `/` and `sqrt` correctly, and takes subnormal numbers
// for zero.
// RUN: offloadcc -O2 --offload-targets=opencl %s -o %t
// RUN: %on-rusticl %t | FileCheck %s
// CHECK: 0 quotients and 0 roots differ

#include <liboffload>
#include <stdio.h>
#include <string.h>

enum { Kinds = 12, N = 200000 };
static float x[N], y[N], quotient[N], root[N];

static int differs(float a, float b) { return memcmp(&a, &b, sizeof a) && !(isnan(a) && isnan(b)); }

int main(void) {
  const float kinds[Kinds] = {0,  -0.0f,    0x1p-149f, 0x3p-149f,        0x1p-126f, 2,
                              -3, INFINITY, -INFINITY, 0x1.fffffep+127f, NAN,       0x1.fffffep-1f};
  uint64_t state = 1;
  for (int i = 0; i < N; i++) {
    uint32_t bits[2];
    for (int k = 0; k < 2; k++)
      bits[k] = (state = state * 6364136223846793005 + 1) >> 32;
    memcpy(x + i, bits, sizeof *x);
    memcpy(y + i, bits + 1, sizeof *y);
    if (i < Kinds * Kinds)
      x[i] = kinds[i / Kinds], y[i] = kinds[i % Kinds];
  }
  VECTORIZE_OVER(i, N);
    quotient[i] = x[i] / y[i];
    root[i] = sqrtf(x[i]);
  END_VECTORIZE;
  int quotients = 0, roots = 0;
  for (int i = 0; i < N; i++) {
    quotients += differs(quotient[i], x[i] / y[i]);
    roots += differs(root[i], sqrtf(x[i]));
  }
  printf("%d quotients and %d roots differ\n", quotients, roots);
}
