// RUN: offloadcc -march=x86-64-v3 -Rpass=offload --emit-source=cpu_openmp %s -o /dev/null 2>&1 \
// RUN:   | FileCheck %s
// RUN: %check-targets %s --targets cpu_openmp

// The number of lanes is chosen for each map, unless its schedule sets it.
#include <liboffload>
#include <math.h>
#include <stdio.h>

enum { N = 150 };
static float singles[N];
static double doubles[N], sums[3];
static int starts[N + 1], columns[3 * N];

GPUKERN void run(int n) {
  // CHECK: lanes.c:[[@LINE+1]]:3: remark: map is vectorised with 32 lanes
  VECTORIZE_OVER(i, n);
  singles[i] = i % 7 * 0.5f;
  END_VECTORIZE;
  // CHECK: lanes.c:[[@LINE+1]]:3: remark: map is vectorised with 16 lanes
  VECTORIZE_OVER(i, n);
  doubles[i] = doubles[i] * 2 + singles[i];
  END_VECTORIZE;
  // Each sum takes registers of its own.
  // CHECK: lanes.c:[[@LINE+1]]:3: remark: map is vectorised with 8 lanes
  VECTORIZE_OVER(i, n);
  sums[0] += doubles[i], sums[1] += 2 * doubles[i], sums[2] -= doubles[i];
  END_VECTORIZE;
  // CHECK: lanes.c:[[@LINE+1]]:3: remark: map is vectorised with {{.*}}; the program times both
  VECTORIZE_OVER(i, n);
  double sum = 0;
  for (int k = starts[i]; k < starts[i + 1]; k++)
    sum += doubles[columns[k]];
  singles[i] = sum;
  END_VECTORIZE;
  // CHECK: lanes.c:[[@LINE+1]]:3: remark: map is vectorised with 2 lanes
  VECTORIZE_OVER(i, n);
  OFFLOADCC_SCHEDULE(lanes, 2);
  if (singles[i] > 3)
    singles[i] = rintf(expf(singles[i] / 8));
  END_VECTORIZE;
  // CHECK: lanes.c:[[@LINE+1]]:3: remark: map is vectorised with 64 lanes
  VECTORIZE_OVER(i, n);
  OFFLOADCC_SCHEDULE(lanes, 64);
  sums[0] += singles[i];
  END_VECTORIZE;
  // CHECK: lanes.c:[[@LINE+1]]:3: remark: map is not vectorised: its schedule asks for one lane
  VECTORIZE_OVER(i, n);
  OFFLOADCC_SCHEDULE(lanes, 1);
  doubles[i] += singles[i];
  END_VECTORIZE;
}

int main(void) {
  for (int i = 0; i < N; i++)
    starts[i + 1] = starts[i] + i % 4;
  for (int k = 0; k < 3 * N; k++)
    columns[k] = k * k % N;
  run(N);
  for (int i = 0; i < N; i++)
    printf("%g %g %g\n", singles[i], doubles[i], sums[i % 3]);
}
