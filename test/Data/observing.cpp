// The trace, the summary, and capture with replay.
// RUN: offloadcc++ --offload-targets=cpu_serial,cpu_openmp,opencl %s -o %t

#include <cstdio>
#include <liboffload>
#include <vector>

// RUN: env OFFLOADCC_TARGET=opencl OFFLOADCC_TRACE=%t.json OFFLOADCC_SUMMARY=1 %t 2>&1 | FileCheck %s --check-prefix=SUMMARY
// RUN: %python -m json.tool %t.json > /dev/null
// RUN: FileCheck %s --check-prefix=TRACE < %t.json
// SUMMARY: launches run ms copy ms jit ms in out target kernel
// SUMMARY-DAG: {{^ *}}2 {{.*}} 15.6 KiB 15.6 KiB opencl scale at observing.cpp:[[@LINE+2]]
// SUMMARY: total
GPUKERN void scale(int n, double *out, const double *in) {
  // TRACE: "cat": "h2d", "name": "copy in in", {{.*}}"bytes": 8000, "variables": "in"
  // TRACE: "cat": "launch", {{.*}}observing.cpp:[[@LINE+2]]:{{.*}}"count": 1000
  // TRACE: "cat": "d2h", {{.*}}"bytes": 8000, "variables": "out"
  VECTORIZE_OVER(i, n);
  out[i] = 2 * in[i];
#ifdef XO_CONTEXT_CPU_OPENMP
  out[i] *= i == 3 ? 1 + 1e-12 : 1;
#endif
  END_VECTORIZE;
}

// RUN: env OFFLOADCC_TARGET=opencl OFFLOADCC_CAPTURE=%t.scale OFFLOADCC_CAPTURE_CALL=scale#2 %t
// RUN: offloadcc-replay %t.scale %t --target=cpu_serial | FileCheck %s --check-prefix=AGREE
// AGREE: captured on {{.*}}, replayed on
// AGREE-NEXT: the outputs agree: of {{[0-9]+}} bytes, the captured call changed {{[1-9]}}
// RUN: not offloadcc-replay %t.scale %t --target=cpu_openmp | FileCheck %s --check-prefix=DIFFER
// DIFFER: bytes differ, from byte 24 of 'out'
// RUN: offloadcc-replay %t.scale %t --target=cpu_openmp --tolerance=1e-9 | FileCheck %s --check-prefix=AGREE
// RUN: not offloadcc-replay %t.scale %t --target=cpu_openmp --tolerance=1e-6 --floats | FileCheck %s --check-prefix=DIFFER

struct Node {
  Node *next;
  std::vector<int> values;
};
int visits, *latest;

// A block with pointers in its data, globals and output.
// RUN: env OFFLOADCC_TARGET=cpu_serial OFFLOADCC_CAPTURE=%t.walk OFFLOADCC_CAPTURE_CALL=observing.cpp:%(line+8) %t | FileCheck %s --check-prefix=OUTPUT
// RUN: offloadcc-replay %t.walk %t --target=opencl | FileCheck %s --check-prefix=AGREE
// RUN: env OFFLOADCC_TARGET=opencl OFFLOADCC_CAPTURE=%t.walk OFFLOADCC_CAPTURE_CALL=#3 %t | FileCheck %s --check-prefix=OUTPUT
// RUN: offloadcc-replay %t.walk %t --target=cpu_openmp | FileCheck %s --check-prefix=AGREE
// OUTPUT: saw 1
// OUTPUT-NEXT: saw 3
// OUTPUT-NEXT: 7 4
static void walk(Node &first) {
  __blockingoffload {
    for (Node *node = &first; node; node = node->next, ++visits) {
      latest = &node->values[0];
      std::printf("saw %d\n", (*latest)++);
    }
  }
}

// RUN: env OFFLOADCC_CAPTURE=%t.none OFFLOADCC_CAPTURE_CALL=absent %t 2>&1 | FileCheck %s --check-prefix=NONE
// NONE: warning: nothing was captured

// DEFINE: %{refused} = not offloadcc-replay %t.bad %t 2>&1 | FileCheck %s --check-prefix
// RUN: head -c 300 %t.walk > %t.bad && %{refused}=DAMAGED
// RUN: cp %t.walk %t.bad && printf 'zz' | dd of=%t.bad bs=1 seek=200 conv=notrunc && %{refused}=DAMAGED
// DAMAGED: error: the capture '{{.*}}' is damaged
// RUN: cp %t.walk %t.bad && printf 'c' | dd of=%t.bad bs=1 seek=18 conv=notrunc && %{refused}=VERSION
// VERSION: has version 99, and this runtime reads version 1
// RUN: cp %s %t.bad && %{refused}=OTHER
// OTHER: is not a capture
// RUN: not offloadcc-replay %t.walk %python 2>&1 | FileCheck %s --check-prefix=PLAIN
// PLAIN: it has no kernel or block that can be replayed

// A program built only for the CPU has no allocator hooks, until they are preloaded.
// RUN: offloadcc++ --offload-targets=cpu_serial,cpu_openmp -c %s -o %t.o
// RUN: offloadcc++ %t.o -o %t.cpu
// RUN: llvm-readelf --needed-libs %t.cpu | FileCheck %s --check-prefix=CPU --implicit-check-not=liboffloadcc.so
// CPU: liboffloadcc-cpu.so
// RUN: llvm-nm -D --defined-only %build/lib/liboffloadcc-cpu.so | not grep -w malloc
// RUN: not offloadcc-replay %t.walk %t.cpu 2>&1 | FileCheck %s --check-prefix=BUILD
// BUILD: was made by another program, or another build of this one
// RUN: not env OFFLOADCC_CAPTURE=%t.walk %t.cpu 2>&1 | FileCheck %s --check-prefix=BLIND
// BLIND: run it with LD_PRELOAD=liboffloadcc.so.1
// RUN: env LD_PRELOAD=liboffloadcc.so.1 OFFLOADCC_CAPTURE=%t.walk OFFLOADCC_CAPTURE_CALL=#3 %t.cpu 2>&1 | FileCheck %s --check-prefix=OUTPUT --implicit-check-not=warning
// RUN: offloadcc-replay %t.walk %t.cpu --target=cpu_serial | FileCheck %s --check-prefix=AGREE

int main() {
  std::vector<double> a(1000, 1.5), b(1000);
  scale(1000, b.data(), a.data());
  scale(1000, a.data(), b.data());
  Node first{new Node{nullptr, {3}}, {1, 2}};
  visits = 5;
  walk(first);
  std::printf("%d %d\n", visits, *latest);
  delete first.next;
}
