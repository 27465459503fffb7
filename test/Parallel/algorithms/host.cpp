// What stays on the host has its threads and the standard's exceptions, and needs no TBB
// even where that library's headers are found.
// RUN: rm -rf %t.tbb && mkdir -p %t.tbb/tbb
// RUN: echo '#error TBB is included' | tee %t.tbb/tbb/tbb.h > %t.tbb/tbb/blocked_range.h
// RUN: offloadcc++ --offload-parallel -Wall -Wextra -Werror -I%t.tbb %s -o %t
// RUN: env OMP_NUM_THREADS=2 %t | FileCheck %s

// A program's macros do not reach into the headers.
#define body 1
#define chunk 1
#define threads 1
#define i 1
#define n 1
#define T 1
#include <execution>

#include <algorithm>
#include <condition_variable>
#include <cstdio>
#include <cstdlib>
#include <mutex>
#include <numeric>
#include <string>

// Two callers get true only if they are here at the same time.
struct Meeting {
  bool join() {
    std::unique_lock lock(mutex);
    ++present;
    changed.notify_all();
    return changed.wait_for(lock, std::chrono::seconds(30), [&] { return present == 2; });
  }
  std::mutex mutex;
  std::condition_variable changed;
  int present = 0;
};

int main() {
  int met[2] = {};
  Meeting declined, left;
  std::for_each(std::execution::par, met, met + 2, [&](int &answer) { answer = declined.join(); });
  std::printf("declined: %d %d\n", met[0], met[1]);
  // CHECK: declined: 1 1

  std::string words[2];
  std::generate(std::execution::par, words, words + 2, [&] { return left.join() ? "met" : "alone"; });
  std::printf("left to libstdc++: %s %s\n", words[0].c_str(), words[1].c_str());
  // CHECK: left to libstdc++: met met

  std::set_terminate([] {
    std::puts("terminated");
    std::exit(0);
  });
  try {
    std::exclusive_scan(std::execution::par, met, met + 2, met, 0, [&](int, int) -> int {
      const std::lock_guard guard(left.mutex);
      throw 1;
    });
  } catch (int) {
    std::puts("caught");
  }
  // CHECK-NEXT: terminated
}
