// Sixteen host threads launch at once, starting with images that none has
// compiled. tools/stress also runs this under ThreadSanitizer.

// RUN: offloadcc++ -O2 --offload-split=per_kernel %s -o %t
// RUN: env OFFLOADCC_TARGET=opencl %t | FileCheck %s
// RUN: env OFFLOADCC_TARGET=cpu_openmp OMP_NUM_THREADS=2 %t | FileCheck %s
// RUN: %check-cuda --prints "0 wrong" %t
// CHECK: {{^}}0 wrong

#include <atomic>
#include <cstdio>
#include <liboffload>
#include <memory>
#include <thread>
#include <vector>

GPUKERN void add(int n, const int *step, int *x) {
  VECTORIZE_OVER(i, n);
    x[i] += *step;
  END_VECTORIZE;
}

static const int shared_step = 3;
static std::atomic<int> wrong;

static void work(int id) {
  const int n = 40 + id, rounds = 6;
  std::unique_ptr<int[]> x(new int[n]());
  const auto kept =
      std::make_unique<offloadcc::resident>(x.get(), id % 2 ? n : 1);
  int *data = x.get();
  for (int round = 0; round < rounds; round++) {
    add(n, &shared_step, data);
    long sum = 0;
    __blockingoffload {
      VECTORIZE_OVER(i, n);
        sum += data[i];
      END_VECTORIZE;
    };
    wrong += sum != 3L * n * (round + 1) || !offloadcc_device_has("fp64");
  }
  offloadThreadJoin(__offload(data, id) { data[1] = id; });
  wrong += data[1] != id;
}

int main() {
  std::vector<std::thread> threads;
  for (int id = 0; id < 16; id++)
    threads.emplace_back(work, id);
  for (std::thread &each : threads)
    each.join();
  printf("%d wrong\n", wrong.load());
}
