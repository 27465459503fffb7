// RUN: offloadcc++ --offload-targets=cpu_serial,printf %s -o %t
// RUN: %t > %t.expected 2> %t.quiet && count 0 < %t.quiet
// RUN: env OFFLOADCC_TARGET=printf OFFLOADCC_TRACE=%t.json %t 2> %t.said | diff %t.expected -
// RUN: FileCheck %s --match-full-lines --strict-whitespace < %t.said
// RUN: FileCheck %s --check-prefix=TRACE < %t.json
// TRACE: "cat": "launch", "name": "scale_launch1", "args": {"target": "printf"

// A call that is captured on one target replays on the other.
// RUN: env OFFLOADCC_TARGET=printf OFFLOADCC_CAPTURE=%t.capture OFFLOADCC_CAPTURE_CALL=scale %t
// RUN: offloadcc-replay %t.capture %t --target=cpu_serial
// RUN: offloadcc-replay %t.capture %t --target=printf 2>&1 | FileCheck %s --check-prefix=REPLAY
// REPLAY: printf: enter map

// Its emitted source builds by itself.
// RUN: offloadcc++ --emit-source=printf %s | gcc -c -xc - -o %t.o
// RUN: offloadcc++ -g --emit-source=printf %s | FileCheck %s --check-prefix=LINES
// LINES: #line {{[0-9]+}} "{{.*}}narration.cpp"

#include <cstdio>
#include <liboffload>
#include <vector>

//      CHECK:printf: allocate {{in: 80|out: 80}} bytes
// CHECK-NEXT:printf: allocate {{in: 80|out: 80}} bytes
// CHECK-NEXT:printf: copy in in: 80 bytes
// CHECK-NEXT:printf: enter map at {{.*}}narration.cpp:[[@LINE+11]]: index k, 10 iterations, arguments (by, in, out)
// CHECK-NEXT:printf:   iteration k = 0
// CHECK-NEXT:printf:   iteration k = 1
// CHECK-NEXT:printf:   iteration k = 2
// CHECK-NEXT:printf:   ...
// CHECK-NEXT:printf:   iteration k = 9
// CHECK-NEXT:printf: exit map at {{.*}}narration.cpp:[[@LINE+5]]
// CHECK-NEXT:printf: copy out out: 80 bytes
// CHECK-NEXT:printf: free {{in|out}}: 80 bytes
// CHECK-NEXT:printf: free {{in|out}}: 80 bytes
GPUKERN void scale(int64_t n, double *out, const double *in, double by) {
  VECTORIZE_OVER(k, n);
  out[k] = by * in[k];
  END_VECTORIZE;
}

// A reduction and a nest are narrated as they were written.
//      CHECK:printf: enter map at {{.*}}: index row, 3 iterations, arguments (sum)
// CHECK-NEXT:printf:   iteration row = 0
// CHECK-NEXT:printf:     enter inner map at {{.*}}: index column, 2 iterations, arguments (row, sum)
// CHECK-NEXT:printf:       iteration column = 0
// CHECK-NEXT:printf:       iteration column = 1
// CHECK-NEXT:printf:     exit inner map at {{.*}}
// CHECK-NEXT:printf:   ...
// CHECK-NEXT:printf:   iteration row = 2
// CHECK-NEXT:printf:     enter inner map at {{.*}}
int nest() {
  int sum = 0;
  __blockingoffload {
    VECTORIZE_OVER(row, 3);
    OFFLOADCC_SCHEDULE(printf.shown, 1);
    VECTORIZE_OVER(column, 2);
    sum += row + column;
    END_VECTORIZE;
    END_VECTORIZE;
  }
  return sum;
}

// Resident data is allocated once, and freed when its residence ends.
//      CHECK:printf: allocate kept: 32 bytes
// CHECK-NEXT:printf: copy in kept: 32 bytes
//  CHECK-NOT:{{.*kept: .*}}
//      CHECK:printf: exit map at {{.*}}
//  CHECK-NOT:{{.*kept: .*}}
//      CHECK:printf: exit map at {{.*}}
// CHECK-NEXT:printf: copy out kept: 32 bytes
// CHECK-NEXT:printf: free kept: 32 bytes
GPUKERN void twice(double *kept) {
  VECTORIZE_OVER(i, 4);
  kept[i] *= 2;
  END_VECTORIZE;
}

// CHECK:printf: enter map at {{.*}}: index k, 0 iterations, arguments (by, in, out)
// CHECK-NEXT:printf: exit map at {{.*}}
int main() {
  std::vector<double> in(10, 1), out(10);
  scale(10, out.data(), in.data(), 3);
  std::printf("%g %d\n", out[9], nest());
  {
    offloadcc::resident lent(out.data(), 4, OFFLOADCC_LENT);
    twice(out.data());
    twice(out.data());
  }
  std::printf("%g\n", out[3]);
  scale(-1, out.data(), in.data(), 3);
}
