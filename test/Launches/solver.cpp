// RUN: %check-targets --large %s
// RUN: offloadcc++ -O2 --offload-targets=opencl %s -o %t
// RUN: env OFFLOADCC_TARGET=opencl OFFLOADCC_TRACE=%t.json %t > /dev/null
// RUN: grep -c '"cat": "launch"' %t.json | FileCheck %s --match-full-lines
// RUN: grep -c '"cat": "d2h"' %t.json | FileCheck %s --match-full-lines --check-prefix=OUT
// CHECK: 90
// OUT: 1
// Steepest descent in one block; no branch needs its scalars.
#include <cstdio>
#include <liboffload>
#include <vector>
int main() {
  const long n = 20000;
  std::vector<double> x(n), r(n, 1), q(n);
  __blockingoffload() {
    for (int step = 0; step < 30; step++) {
      double rr = 0, rq = 0;
      VECTORIZE_OVER(i, n);
        q[i] = 3 * r[i] - (i ? r[i - 1] : 0) - (i + 1 < n ? r[i + 1] : 0);
      END_VECTORIZE;
      VECTORIZE_OVER(i, n);
        rr += r[i] * r[i], rq += r[i] * q[i];
      END_VECTORIZE;
      double alpha = rr / rq;
      VECTORIZE_OVER(i, n);
        x[i] += alpha * r[i], r[i] -= alpha * q[i];
      END_VECTORIZE;
    }
  };
  std::printf("%.5f %.5f\n", x[0], x[n / 2]);
}
