// Maps and serial code share launches only where that changes no result.
// RUN: %check-targets --targets opencl,cuda %s
// RUN: offloadcc -O2 -Rpass=offload --offload-targets=opencl %s -o %t 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not="shares the launch"
// RUN: env OFFLOADCC_TARGET=opencl OFFLOADCC_TRACE=%t.json %t gather
// RUN: grep -c '"cat": "\(launch\|d2h\)"' %t.json | FileCheck %s --match-full-lines --check-prefix=GATHER
#include <liboffload>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// The second map reads ahead of the first if `from` is `to + 1`.
GPUKERN void tested(int n, int *to, const int *from, int *other, long *out) {
  VECTORIZE_OVER(i, n);
    to[i] += 3;
  END_VECTORIZE;
  long sum = 0;
  // CHECK: joined.c:[[@LINE+1]]:3: remark: on a GPU, this map shares the launch of the one before it
  VECTORIZE_OVER(i, n);
    other[i] = from[i];
    sum += from[i];
  END_VECTORIZE;
  *out = sum;
}

GPUKERN void apart(int n, int *restrict x, int *restrict y, long *out) {
  int last = 0, sum = 0, count = n;
  VECTORIZE_OVER(i, n);
    last = x[i] += 1;
  END_VECTORIZE;
  VECTORIZE_OVER(i, n);
    y[i] = last;
    sum += x[i];
  END_VECTORIZE;
  VECTORIZE_OVER(i, n);
    x[i] += sum;
  END_VECTORIZE;
  VECTORIZE_OVER(i, n);
    y[i] += x[n - 1 - i];
  END_VECTORIZE;
  VECTORIZE_OVER(i, count);
    count -= x[i] % 2;
  END_VECTORIZE;
  VECTORIZE_OVER(i, count);
    y[i]++;
  END_VECTORIZE;
  *out = count;
}

// Serial code must not wait past a map that reads its result through a pointer, past a change of
// what it reads, or past a jump.
GPUKERN void waiting(int n, int *x, long *out) {
  int scale = x[0], early = x[1], k = 2;
  const int *through = &scale;
  for (int step = 0; step < 3; step++) {
    VECTORIZE_OVER(i, n / 2);
      x[i] %= 50;
    END_VECTORIZE;
    scale += step;
    VECTORIZE_OVER(i, n);
      x[i] += *through;
    END_VECTORIZE;
    early += k;
    k *= 3;
    if (step == 1)
      continue;
    int sum = 0;
    VECTORIZE_OVER(i, n - 1);
      sum += x[i];
    END_VECTORIZE;
    if (sum % 4 == 1)
      break;
    early += sum;
  }
  *out = early;
}

// The runtime knows that the arrays are apart, so the host waits for nothing before the launch.
// GATHER: 2
GPUKERN void gather(int n, const int *index, const int *from, int *to) {
  VECTORIZE_OVER(i, n);
    to[i] = from[index[i]];
  END_VECTORIZE;
}

int main(int argc, char **argv) {
  enum { N = 300 };
  int *x = calloc(N + 1, 4), *y = calloc(N, 4), *z = calloc(N, 4);
  long *out = malloc(8);
  for (int i = 0; i <= N; i++)
    x[i] = i * i % 17;
  for (int way = argc > 1 ? 5 : 0; way < 6; way++) {
    if (way < 3)
      tested(N, x, way == 0 ? y : x + way - 1, z, out);
    else if (way == 3)
      apart(N, x, y, out);
    else if (way == 4)
      waiting(N, x, out);
    else
      gather(N, memset(y, 0, 4 * N), x, z);
    unsigned long digest = 0;
    for (int i = 0; i < N; i++)
      digest = digest * 31 + x[i] + 5 * y[i] + 11 * z[i];
    printf("%ld %lx\n", argc > 1 ? 0 : *out, digest);
  }
}
