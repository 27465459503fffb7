// A failure stops what follows it, although the host does not wait for each launch.
// RUN: offloadcc -O2 --offload-targets=cpu_openmp,opencl,cuda %s -o %t
// DEFINE: %{all} = bash -c 'for way in 0 1 2 3 4; do timeout 60 %t $way; echo "status $?"; done' 2>&1 \
// DEFINE:   | FileCheck %s --match-full-lines --implicit-check-not=onwards
// RUN: env OFFLOADCC_TARGET=cpu_openmp %{all}
// RUN: env OFFLOADCC_TARGET=opencl %{all}
// RUN: env OFFLOADCC_TARGET=cuda OFFLOADCC_CUDA_DRIVER=%cuda-stand-in OFFLOADCC_NVRTC=%cuda-stand-in %{all}
#include <assert.h>
#include <liboffload>
#include <stdio.h>
#include <stdlib.h>

static void requirePositive(int value) {
  if (value <= 0)
    exit(4);
}

GPUKERN void run(int way, int zero, int *null, int *steps) {
  // CHECK:      no array
  // CHECK-NEXT: status 3
  if (way == 0 && !null) {
    fprintf(stderr, "no array\n");
    exit(3);
  }
  // CHECK-NEXT: status 4
  if (way == 1)
    requirePositive(zero);
  if (way < 2) {
    const int count = 100 / zero;
    VECTORIZE_OVER(i, count);
      null[i] = 1;
    END_VECTORIZE;
  }
  // CHECK-NEXT: {{.*}}assertion{{.*}}
  // CHECK-NEXT: status 1
  // CHECK-NEXT: {{.*}}assertion{{.*}}
  // CHECK-NEXT: status 1
  VECTORIZE_OVER(i, 300);
    assert(way == 4 || steps[i] > 0);
  END_VECTORIZE;
  if (way == 2)
    printf("onwards\n");
  // CHECK-NEXT: status 5
  for (int step = 0; way == 4; step++) {
    VECTORIZE_OVER(i, 3);
      if (step == 2)
        exit(5);
    END_VECTORIZE;
  }
  int sum = 0;
  VECTORIZE_OVER(i, 300);
    for (int k = 0; k < 9; k += steps[i])
      sum++;
  END_VECTORIZE;
  printf("onwards %d\n", sum);
}

int main(int argc, char **argv) { run(atoi(argv[1]), argc - 2, 0, calloc(300, sizeof(int))); }
