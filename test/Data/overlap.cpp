// Two blocks and the host each wait for the one before, so this ends only if all
// three run at once. Memory is live only on the CPU targets.
// RUN: %check-targets %s --targets cpu_serial,cpu_openmp

#include <cstdio>
#include <liboffload>

static volatile int stage;

int main() {
  offloadThread_t second = __offload {
    while (stage != 2) {
    }
    stage = 3;
  };
  offloadThread_t first = __offload {
    while (stage != 1) {
    }
    stage = 2;
  };
  stage = 1;
  while (stage != 3) {
  }
  offloadThreadJoin(first);
  offloadThreadJoin(second);
  std::puts("overlapped");
}
