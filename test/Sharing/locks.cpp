// A map in which iterations wait for each other, or take a lock, runs in order. So does one that
// also reaches an atomic object in a plain way.
// RUN: %check-targets %s --in-order 10 -- -std=c++20
// RUN: offloadcc++ -std=c++20 --emit-source=cpu_openmp %s -o %t.c 2>&1 | FileCheck %s
#include <atomic>
#include <cstdio>
#include <liboffload>

int main() {
  std::atomic_flag flag;
  std::atomic<int> lock = 0, turn = 0, inside = 0;
  long sum = 0, chain = 1;
  // CHECK: locks.cpp:[[@LINE+1]]:{{.*}} warning: this map runs in order on one thread, because an iteration may wait for another, or lock it out, at {{.*}}locks.cpp:[[@LINE+2]]
  VECTORIZE_OVER(i, 64);
    while (flag.test_and_set(std::memory_order_acquire)) {}
    sum += i;
    flag.clear(std::memory_order_release);
  END_VECTORIZE;

  VECTORIZE_OVER(i, 64);
    for (int free = 0; !lock.compare_exchange_weak(free, 1);)
      free = 0;
    chain = (chain * 3 + i) % 1009;
    lock = 0;
  END_VECTORIZE;

  // The swap expects what was last seen, but is not tried in every pass.
  VECTORIZE_OVER(i, 64);
    OFFLOADCC_INDEPENDENT;
    for (;;)
      if (int seen = lock; seen == 0 && lock.compare_exchange_weak(seen, 1))
        break;
    sum += i;
    lock--;
  END_VECTORIZE;

  VECTORIZE_OVER(i, 64);
    if (!lock.exchange(1)) {
      sum += i;
      lock.store(0);
    }
  END_VECTORIZE;

  VECTORIZE_OVER(i, 64);
    if (int free = 0; lock.compare_exchange_strong(free, 1)) {
      sum += i;
      lock--;
    }
  END_VECTORIZE;

  VECTORIZE_OVER(i, 64);
    if (int free = 0, held = 1; lock.compare_exchange_strong(free, 1)) {
      sum += i;
      lock.compare_exchange_strong(held, 0);
    }
  END_VECTORIZE;

  VECTORIZE_OVER(i, 64);
    while (turn != i) {}
    turn++;
  END_VECTORIZE;

  VECTORIZE_OVER(i, 64);
    while (inside++ != 0)
      inside--;
    sum += i;
    inside--;
  END_VECTORIZE;

  VECTORIZE_OVER(i, 64);
  again:
    if (lock.exchange(1))
      goto again;
    sum += i;
    lock--;
  END_VECTORIZE;

  long row[65] = {}, *next = row, seen[64];
  VECTORIZE_OVER(i, 64);
    seen[i] = next - row;
    std::atomic_ref(next)++;
  END_VECTORIZE;
  std::printf("%ld %ld %d %ld\n", sum, chain, turn.load(), seen[63]);
}
