// Two host threads add to the same tallies, each with a call of its own.
// RUN: %check-targets %s --targets cpu_serial,cpu_openmp,opencl %if !thorough %{ --large %} -- -pthread
#include <cstdio>
#include <liboffload>
#include <thread>
#include <xobjects/headers/atomicadd.h>
GPUKERN void tally(int n, int *counts) {
  VECTORIZE_OVER(i, n);
    atomicAdd(&counts[i % 4], 1);
  END_VECTORIZE;
}
int counts[4];
int main() {
  auto work = [] { for (int call = 0; call < 50; call++) tally(40000, counts); };
  std::thread other(work);
  work();
  other.join();
  std::printf("%d %d\n", counts[0], counts[3]);
}
