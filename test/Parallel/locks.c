// What a lock or the order of a `simd` loop protects stays right, whoever vouches for the loop.
// RUN: offloadcc -O2 -fopenmp --offload-parallel --offload-trust-maps -w %s -o %t
// RUN: env OMP_NUM_THREADS=3 timeout 60 %t team | FileCheck %s --check-prefixes=CHECK,TEAM
// RUN: env OFFLOADCC_TARGET=opencl %t | FileCheck %s
// RUN: env OFFLOADCC_TARGET=opencl OMP_NUM_THREADS=3 not %t team 2>&1 | grep "among the caller's OpenMP team"
// RUN: env OFFLOADCC_CUDA_DRIVER=%cuda-stand-in OFFLOADCC_NVRTC=%cuda-stand-in OMP_NUM_THREADS=3 %t team \
// RUN:   | FileCheck %s --check-prefixes=CHECK,TEAM
// RUN: offloadcc -O2 -fopenmp --offload-parallel -w %s -o %t && env OMP_NUM_THREADS=3 %t | FileCheck %s --check-prefix=SIMD
#include <liboffload>
#include <stdio.h>

enum { N = 100000 };
static int bins[4], line[N + 1], errors;

static void count(int i) {
#pragma omp critical
  bins[i * 7 % 4]++;
}

GPUKERN void wide(long double *sum) {
#pragma omp parallel for
  for (int i = 0; i < 1000; i++) {
#pragma omp atomic
    *sum += i;
  }
}

static void check(void) {
#pragma omp parallel for
  for (int i = 0; i < N; i++)
    if (line[i] < 0) {
#pragma omp critical
      errors++;
    }
}

static void share(int *row) {
#pragma omp for
  for (int i = 0; i < 64; i++)
    row[i] += 1;
}

static void pull(int *to, const int *from) {
#pragma omp simd
  for (int i = 0; i < N; i++)
    to[i] = from[i] + 1;
}

int main(int words, char **list) {
#pragma omp parallel for simd
  for (int i = 0; i < N; i++)
    line[i] = i;
#pragma omp parallel for
  for (int i = 0; i < N; i++)
    count(i);
  __blockingoffload {
    VECTORIZE_OVER(i, N);
      count(i);
    END_VECTORIZE;
  }
  // CHECK: 50000 50000
  printf("%d %d\n", bins[0], bins[3]);
  if (words > 1) {
    int row[64] = {0};
#pragma omp parallel
    {
#pragma omp critical
      check();
      __blockingoffload { share(row); }
    }
    long double sum = 0;
    wide(&sum);
    // TEAM: 1 1 499500
    printf("%d %d %Lg\n", row[0], row[63], sum);
  }
  pull(line, line + 1);
  long wrong = 0;
  for (int i = 0; i + 1 < N; i++)
    wrong += line[i] != i + 2;
  // SIMD: 0 wrong
  printf("%ld wrong\n", wrong);
}
