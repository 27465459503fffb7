// Mesa's rusticl has neither doubles nor 64-bit atomics.

// RUN: offloadcc -O2 --offload-targets=opencl --offload-split=off %s -o %t
// RUN: %on-rusticl not %t 2>&1 | FileCheck %s
// RUN: %on-rusticl OFFLOADCC_TARGET= not %t 2>&1 | FileCheck %s --check-prefix=LAST
// RUN: %on-pocl %t | FileCheck %s --check-prefix=FULL

#include <cmath>
#include <cstdio>
#include <liboffload>
#include <offloadcc/errors.h>

struct Particle {
  double unused;
  float weight;
};

// The host evaluates the count, and printf's doubles are only bits.
GPUKERN void floats(Particle *p, double share) {
  VECTORIZE_OVER(i, 4 * share);
    p[i].weight *= 3;
  END_VECTORIZE;
  printf("%g %g %g %g\n", p[0].weight, p[1].weight * -INFINITY, p[2].weight, 0.25);
}

static float precise(float x) {
  const float half = x / 2;
  return half * 0.1;
}

GPUKERN void doubles(float *x) {
  VECTORIZE_OVER(i, 2);
    x[i] = precise(x[i]);
  END_VECTORIZE;
}

int main() {
  printf("has %d %d %d %d %d\n", offloadcc_device_has("fp64"), offloadcc_device_has("atomic64"),
         offloadcc_device_has("magic"), offloadcc_target_has("cpu_serial", "fp64"),
         offloadcc_target_has("cuda", "fp64") && offloadcc_target_has("absent", "fp64"));
  // CHECK: has 0 0 0 1 0
  // FULL: has 1 1 0 1 0

  float x[] = {20, 40};
  for (int round = 0; round < 2; ++round) {
    try {
      doubles(x);
    } catch (const offloadcc::feature_not_supported &lack) {
      printf("caught %s at %s\n", lack.feature(), lack.location());
    }
  }
  printf("%g\n", x[1]);
  // CHECK-COUNT-2: caught fp64 at {{.*}}requirements.cpp:28:
  // CHECK-NEXT: 40
  // FULL-NEXT: 0.1

  Particle p[] = {{1, 1.5f}, {2, 2}, {3, 1e-40f}};
  floats(p, 0.5);
  // CHECK-NEXT: 4.5 -inf 9.99995e-41 0.25
  // FULL-NEXT: 4.5 -inf 9.99995e-41 0.25

  int64_t total = 0;
  try {
    __blockingoffload {
      VECTORIZE_OVER(i, 5);
        atomicAdd(&total, i);
      END_VECTORIZE;
    };
  } catch (const std::exception &lack) {
    puts(lack.what());
  }
  // CHECK-NEXT: requirements.cpp:[[#@LINE-6]]:{{.*}} feature not supported: atomic64, which device 'llvmpipe
  printf("%ld\n", total);
  // FULL-NEXT: 10

  doubles(x);
  // CHECK: offloadcc: error: {{.*}}requirements.cpp:28:{{[0-9]+}}: in 'doubles': feature not supported: fp64, which device 'llvmpipe{{.*}}' lacks
  // LAST: offloadcc: error: {{.*}} feature not supported: fp64
}
