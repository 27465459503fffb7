// The atomics of C++ and copies of a `shared_ptr` leave maps parallel, and in lanes.
// RUN: %check-targets %s -- -std=c++20
// RUN: offloadcc++ -std=c++20 --emit-source=cpu_openmp -Rpass=offload %s -o %t.c 2>&1 | FileCheck %s
#include <atomic>
#include <cstdio>
#include <liboffload>
#include <memory>
#include <vector>

enum class Phase : char { Idle, Busy };
struct Stats {
  std::atomic<long> hits{1};
  std::atomic<double> sum{0.5};
  std::atomic<float> most{0};
  std::atomic<bool> found{false};
  std::atomic<Phase> phase{Phase::Idle};
};
struct Link {
  Link *next;
  int value;
};
struct Table {
  ~Table() { ++destroyed; }
  std::vector<int> values{3, 1, 4, 1, 5};
  static inline int destroyed = 0;
};
static int look(std::shared_ptr<const Table> table, int k) { return table ? table->values[k % 5] : -1; }

static int root(std::atomic<int> *parent, int k) {
  for (int up; (up = parent[k].load(std::memory_order_relaxed)) != k;)
    k = up;
  return k;
}

int main() {
  const int n = 100;
  Stats stats;
  std::vector<unsigned> bins(7);
  // CHECK: atomics.cpp:[[@LINE+1]]:{{.*}} is vectorised
  VECTORIZE_OVER(i, n);
    OFFLOADCC_SCHEDULE(lanes, 8);
    stats.hits++;
    stats.sum += i;
    std::atomic_ref(bins[i % 7]).fetch_xor(i, std::memory_order_relaxed);
    if (i == 40)
      stats.found = true;
    std::atomic_thread_fence(std::memory_order_release);
    Phase idle = Phase::Idle;
    stats.hits -= stats.phase.compare_exchange_strong(idle, Phase::Busy);
    for (bool done = false; !done;) {
      float seen = stats.most;
      done = seen >= i % 61 || stats.most.compare_exchange_weak(seen, i % 61);
    }
  END_VECTORIZE;
  std::printf("%ld %g %g %d %u\n", stats.hits.load(), stats.sum.load(), stats.most.load(), stats.found.load(), bins[3]);

  // These are summed first.
  VECTORIZE_OVER(i, n);
    stats.hits += i;
    if (i % 2)
      stats.sum -= 0.5;
  END_VECTORIZE;
  std::printf("%ld %g\n", stats.hits.load(), stats.sum.load());

  // A hash set, a queue of work, and connected components.
  std::vector<std::atomic<int>> slots(64), parent(n);
  std::atomic<int> distinct = 0, next = 0, work = 0;
  for (int k = 0; k < n; ++k)
    parent[k] = k;
  VECTORIZE_OVER(i, n);
    int key = 1 + i * i % 41;
    for (int at = key * 8 % 64;; at = (at + 1) % 64) {
      int seen = 0;
      distinct += slots[at].compare_exchange_strong(seen, key);
      if (seen == 0 || seen == key)
        break;
    }
    for (int job; (job = next++) < 150;)
      work += job;
    for (int a = i, b = i * 3 % n;;) {
      a = root(parent.data(), a), b = root(parent.data(), b);
      int high = std::max(a, b);
      if (a == b || parent[high].compare_exchange_strong(high, std::min(a, b)))
        break;
    }
  END_VECTORIZE;
  int components = 0;
  for (int k = 0; k < n; ++k)
    components += parent[k] == k;
  std::printf("%d %d %d\n", distinct.load(), work.load(), components);

  std::vector<Link> links(n);
  std::atomic<Link *> head = nullptr;
  VECTORIZE_OVER(i, n);
    Link *own = &links[i], *first = head.load();
    own->value = i;
    do
      own->next = first;
    while (!head.compare_exchange_weak(first, own));
  END_VECTORIZE;
  int listed = 0;
  for (Link *link = head; link; link = link->next)
    listed += link->value;

  std::vector<std::shared_ptr<const Table>> tables = {std::make_shared<Table>(), nullptr};
  int looked = 0;
  VECTORIZE_OVER(i, n);
    auto own = tables[i % 2];
    for (int k = 0; k < i % 3; ++k)
      looked += look(own, i + k);
  END_VECTORIZE;
  std::printf("%d %d %ld %d\n", listed, looked, tables[0].use_count(), Table::destroyed);
}
