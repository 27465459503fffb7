// Data of every kind of storage, reached through containers and raw pointers.
// RUN: %check-targets %s
// RUN: offloadcc++ -O1 -g -fsanitize=address --offload-targets=opencl %s -o %t
// RUN: env ASAN_OPTIONS=detect_leaks=0 %t | FileCheck %s
// CHECK: {{^}}threads 0
#include <cstdio>
#include <deque>
#include <forward_list>
#include <liboffload>
#include <list>
#include <map>
#include <memory>
#include <string>
#include <sys/mman.h>
#include <thread>
#include <unordered_map>
#include <vector>

struct Tree {
  std::unique_ptr<Tree> left, right;
  Tree *parent = nullptr;
  int key = 0;
};
static std::unique_ptr<Tree> grow(int low, int high, Tree *parent) {
  if (low > high)
    return nullptr;
  auto node = std::make_unique<Tree>();
  node->key = (low + high) / 2, node->parent = parent;
  node->left = grow(low, node->key - 1, node.get());
  node->right = grow(node->key + 1, high, node.get());
  return node;
}

struct Registered {
  Registered() { last = this; }
  static inline Registered *last;
  int value = 0;
};

struct Range {
  int *begin, *end;
};
static int in_static[4] = {1, 2, 3, 4};

static long sum(const std::vector<std::vector<int>> &rows) {
  long total = 0;
  __blockingoffload {
    for (const auto &row : rows)
      for (int value : row)
        total += value;
  }
  return total;
}

int main() {
  auto tree = grow(0, 30, nullptr);
  std::list<std::string> words = {"short", "a string that is too long to lie in its object", ""};
  std::deque<int> queue(300, 2);
  std::forward_list<std::shared_ptr<int>> shared = {std::make_shared<int>(4), std::make_shared<int>(5)};
  std::map<int, std::vector<int>> ordered = {{1, {2, 3}}, {4, {5}}, {6, {}}};
  std::unordered_map<int, int> hashed = {{1, 10}, {14, 20}, {27, 30}};
  int on_stack[3] = {5, 6, 7};
  int *mapped = (int *)mmap(nullptr, 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  std::vector<int> heap(6, 1);
  std::vector<Range> ranges = {{on_stack, on_stack + 3}, {in_static + 1, in_static + 4}, {mapped + 1020, mapped + 1024},
                               {heap.data(), heap.data() + 6}, {heap.data() + 2, heap.data() + 4}};
  std::vector<const Tree *> found(31);
  long got[6] = {};
  __blockingoffload {
    VECTORIZE_OVER(key, 31);
      const Tree *node = tree.get();
      while (node->key != key)
        node = (key < node->key ? node->left : node->right).get();
      found[key] = node->parent;
    END_VECTORIZE;
    for (std::string &word : words) {
      got[0] += word.size() + (word == "short") + word.find("long") + (word.compare("b") < 0);
      if (!word.empty())
        word.back() = '!';
    }
    for (auto it = queue.begin() + 100; it != queue.end(); ++it)
      got[1] += ++*it;
    for (const auto &each : shared)
      got[2] += *each;
    got[3] = ordered.at(1)[1] + ordered.find(4)->second.front() + ordered.count(5);
    got[4] = hashed.at(14) + hashed.count(2);
    for (auto [key, value] : hashed)
      got[4] += key * value;
    for (Range &range : ranges)
      while (range.begin != range.end)
        got[5] += ++*range.begin++;
  }
  for (long value : got)
    std::printf("%ld ", value);
  std::printf("\n%d %d %s %s\n", found[0]->key, found[15] == nullptr, words.front().c_str(), (++words.begin())->c_str());
  std::printf("%d %d %d\n", ranges[2].begin == mapped + 1024, mapped[1023], heap[2]);

  // The host sees these only through addresses that it has not taken itself.
  Registered registered;
  int kept, *to_kept;
  __blockingoffload { registered.value = 6; }
  __blockingoffload { kept = 7, to_kept = &kept; }
  std::printf("%d %d\n", Registered::last->value, *to_kept);

  int wrong[6] = {};
  std::vector<std::thread> threads;
  for (int t = 0; t < 6; ++t)
    threads.emplace_back([t, &wrong] {
      for (int round = 1; round < 4; ++round)
        wrong[t] += sum(std::vector(round, std::vector(5, t))) != 5 * round * t;
    });
  int total = 0;
  for (int t = 0; t < 6; ++t)
    threads[t].join(), total += wrong[t];
  std::printf("threads %d\n", total);
}
