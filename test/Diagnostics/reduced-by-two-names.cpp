// Only the run can know whether a reduction is an object that the map also uses by another name.
// RUN: offloadcc++ -Werror --offload-targets=cpu_openmp,opencl %s -o %t
// RUN: env OFFLOADCC_TARGET=cpu_openmp not %t read 2>&1 | FileCheck %s --check-prefixes=CHECK,READ
// RUN: env OFFLOADCC_TARGET=opencl not %t read 2>&1 | FileCheck %s --check-prefixes=CHECK,READ
// RUN: env OFFLOADCC_TARGET=cpu_openmp not %t mix 2>&1 | FileCheck %s --check-prefixes=CHECK,MIX
// RUN: env OFFLOADCC_TARGET=opencl not %t mix 2>&1 | FileCheck %s --check-prefixes=CHECK,MIX

#include <cstdio>
#include <liboffload>

static int seen[75];

static int sumAndRead(bool same) {
  int total = 0, other = 0;
  int &into = same ? total : other;
  // READ-DAG: reduced-by-two-names.cpp:[[@LINE+1]]:{{[0-9]+}}: 'into' carries a value
  auto add = [&](int value) { into += value; };
  VECTORIZE_OVER(i, 75);
    add(i);
    seen[i] = total;
  END_VECTORIZE;
  return into;
}

static void mix() {
  int total = 0;
  // MIX-DAG: reduced-by-two-names.cpp:{{[0-9:]+}} 'total' carries a value
  auto add = [&](int value) { total += value; };
  auto flip = [&](int value) { total ^= value; };
  VECTORIZE_OVER(i, 75);
    add(i);
    flip(3 * i);
  END_VECTORIZE;
}

int main(int, char **argv) {
  // CHECK-DAG: apart 2775
  std::printf("apart %d\n", sumAndRead(false));
  std::fflush(stdout);
  if (argv[1][0] == 'r')
    sumAndRead(true);
  else
    mix();
}
