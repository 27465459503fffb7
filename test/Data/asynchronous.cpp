// RUN: %check-targets %s -- -pthread

#include <cstdio>
#include <cstdlib>
#include <liboffload>
#include <thread>
#include <vector>

static void outputAtTheJoin() {
  offloadThread_t jobs[2];
  for (int j = 0; j < 2; ++j)
    jobs[j] = __offload(j) {
      std::printf("block %d\n", j);
      VECTORIZE_OVER(i, 3000);
      if (i == 2999)
        std::printf("map %d\n", j);
      END_VECTORIZE;
    };
  std::puts("host");
  offloadThreadJoin(jobs[1]);
  std::puts("between");
  offloadThreadJoin(jobs[0]);
  offloadThreadJoin(nullptr);
}

static void suspension() {
  int listed = 1, later = 10, result = 0;
  int *in = &later, *out = &result;
  offloadThread_t job = __offload suspended(listed, in, out) {
    *out = listed + *in;
  };
  listed = 2;
  later = 20;
  offloadThreadStart(job);
  offloadThreadStart(job);
  offloadThreadJoin(job);
  std::printf("%d\n", result);
}

/// The block writes the even bytes while the host writes the odd ones.
static void neighbours() {
  char bytes[200] = {};
  char *all = bytes;
  offloadThread_t job = __offload(all) {
    for (int i = 0; i < 200; i += 2)
      all[i] = 1;
  };
  for (int round = 0; round < 20000; ++round) {
    bytes[2 * (round % 100) + 1] = char(round / 1000);
    void *volatile block = std::malloc(round);
    std::free(block);
  }
  offloadThreadJoin(job);
  int sum = 0;
  for (char each : bytes)
    sum += each;
  std::printf("%d\n", sum);
}

struct Node {
  Node *next;
  int value;
};
static void stackOfAnotherThread() {
  Node last{nullptr, 2}, first{&last, 1}, *list = &first;
  offloadThread_t job = __offload(list) {
    for (Node *node = list; node; node = node->next)
      node->value *= 7;
  };
  std::thread(offloadThreadJoin, job).join();
  std::printf("%d %d\n", first.value, last.value);
}

static struct Joiner {
  offloadThread_t job;
  ~Joiner() { offloadThreadJoin(job); }
} atExit;

int main() {
  outputAtTheJoin();
  suspension();
  neighbours();
  std::thread(stackOfAnotherThread).join();
  atExit.job = __offload { std::printf("joined by a destructor\n"); };
}
