// The manual's fragments of code, each in surroundings that let it run.
// RUN: rm -rf %t && mkdir %t && cd %t && touch cpu_only.h
// DEFINE: %{page} = %fenced %project/docs
// RUN: %{page}/language.md '//vectorize_over' > comment.h
// RUN: %{page}/language.md '//only_for_context' > guards.h
// RUN: %{page}/language.md '__blockingoffload(scale)' > block.h
// RUN: %{page}/language.md offloadThreadJoin > asynchronous.h
// RUN: %{page}/data.md 'offloadcc::resident a' > resident.h
// RUN: %{page}/images.md 'catch (' > features.h.in && grep '#include' features.h.in > headers.h
// RUN: grep -v '#include' features.h.in > feature.h
// RUN: offloadcc++ -O1 -I. %s -o program
// RUN: env OFFLOADCC_TARGET=cpu_openmp ./program | FileCheck %s
// RUN: env OFFLOADCC_TARGET=opencl ./program | FileCheck %s

// RUN: %{page}/data.md OFFLOADCC_CAPTURE= > capture.sh
// RUN: offloadcc++ -O1 -I. -DUNKEPT --offload-targets=cuda,cpu_serial %s -o program
// RUN: env OFFLOADCC_CUDA_DRIVER=%cuda-stand-in OFFLOADCC_NVRTC=%cuda-stand-in sh -e capture.sh
#include "headers.h"
#include <liboffload>
#include <stdio.h>
#include <vector>

GPUKERN void add(int n, const double *x, double *y) {
#include "comment.h"
}

GPUKERN void guarded(int *out) {
#include "guards.h"
#ifdef XO_CONTEXT_CPU
  for (int i = 0; i < 4; i++)
#endif
    out[i] = i;
}

GPUKERN void advance(int n, double *field, const double *coefficients) {
  VECTORIZE_OVER(i, n);
  field[i] += coefficients[i];
  END_VECTORIZE;
}

GPUKERN void relax(int n, double *x) { x[n - 1] /= 2; }

static void fill(int *values, int n) { values[n - 1] = n; }

int main() {
  int n = 4, first[4], second[4], *out = first, *other = second;
  std::vector<double> field(n, 1), coefficients(n, 2);
  double *x = field.data();

  // CHECK: 3
  add(n, coefficients.data(), x);
  printf("%g\n", x[3]);

  // CHECK-NEXT: 3
  offloadcc_set_threads(4);
  guarded(out);
  printf("%d\n", out[3]);

  // CHECK-NEXT: 189
#include "block.h"
  printf("%d\n", table[63]);

  // CHECK-NEXT: 4 4
#include "asynchronous.h"
  printf("%d %d\n", out[3], other[3]);

  // CHECK-NEXT: 2003
#ifdef UNKEPT
  for (int step = 0; step < 10; ++step)
    advance(n, field.data(), coefficients.data());
#else
#include "resident.h"
#endif
  printf("%g\n", x[3]);

  // CHECK-NEXT: has double
  // CHECK-NEXT: 1001.5
#include "feature.h"
  printf("%g\n", x[3]);
}
