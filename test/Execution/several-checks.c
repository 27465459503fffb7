// The first iteration that fails speaks, though a later one fails an earlier check.
// RUN: offloadcc -O2 -march=native -Rpass=offload --offload-targets=cpu_serial,cpu_openmp,opencl,cuda %s -o %t 2>&1 \
// RUN:   | FileCheck %s --check-prefix=LANES --implicit-check-not=warning
// DEFINE: %{all} = bash -c 'for way in 0 1 2; do %t $way; echo "status $?"; done' 2>&1 | FileCheck %s
// RUN: env OFFLOADCC_TARGET=cpu_serial %{all}
// RUN: env OFFLOADCC_TARGET=cpu_openmp OMP_NUM_THREADS=3 OFFLOADCC_LANES=always %{all}
// RUN: env OFFLOADCC_TARGET=opencl %{all}
// RUN: env OFFLOADCC_TARGET=cuda OFFLOADCC_CUDA_DRIVER=%cuda-stand-in OFFLOADCC_NVRTC=%cuda-stand-in %{all}
#include <assert.h>
#include <liboffload>
#include <stdio.h>
#include <stdlib.h>

enum { N = 4096 };
static float mass[N], speed[N], rows[N][4];

static void positive(float value, long cell, int status) {
  if (value <= 0) {
    fprintf(stderr, "cell %ld has %g\n", cell, value);
    exit(status);
  }
}

static void step(long i) {
  positive(mass[i], i, 2);
  speed[i] += 1 / mass[i];
  positive(speed[i], i, 3);
}

int main(int count, char **arguments) {
  const int way = atoi(arguments[1]);
  for (int i = 0; i < N; i++)
    mass[i] = speed[i] = rows[i][0] = rows[i][1] = rows[i][2] = rows[i][3] = 1;
  mass[1027] = rows[1027][0] = -1;
  speed[1025] = rows[1025][3] = -5;
  // CHECK:      cell 1025 has -4
  // CHECK-NEXT: status 3
  if (way == 0) {
    // LANES: several-checks.c:[[#@LINE+1]]:{{.*}} map is vectorised
    VECTORIZE_OVER(i, N);
      step(i);
    END_VECTORIZE;
  }
  // CHECK-NEXT: cell 1025 has -5
  // CHECK-NEXT: status 7
  if (way == 1) {
    // LANES: several-checks.c:[[#@LINE+1]]:{{.*}} map is vectorised
    VECTORIZE_OVER(i, N);
      float sum = 0;
      for (int k = 0; k < 4; k++) {
        positive(rows[i][k], i, 4 + k);
        sum += 1 / rows[i][k];
      }
      speed[i] = sum;
    END_VECTORIZE;
  }
  // CHECK-NEXT: error: {{.*}}speed[i] > 0
  // CHECK-NEXT: status 1
  // LANES: several-checks.c:[[#@LINE+1]]:{{.*}} map is vectorised
  VECTORIZE_OVER(i, N);
    assert(mass[i] > 0);
    assert(speed[i] > 0);
    speed[i] /= mass[i];
  END_VECTORIZE;
}
