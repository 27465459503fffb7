// Memory that an iteration allocates is its own, but what that points to is not.
// RUN: %check-targets %s --targets cpu_openmp --in-order 5
#include <cstdio>
#include <cstdlib>
#include <liboffload>
#include <memory>
#include <vector>

struct Node {
  int key;
  std::unique_ptr<Node> below[2];
};
static void insert(std::unique_ptr<Node> &at, int key) {
  if (at)
    insert(at->below[key > at->key], key);
  else
    at.reset(new Node{key});
}
static int weigh(const Node *at) {
  return at ? at->key + 2 * weigh(at->below[0].get()) + weigh(at->below[1].get()) : 0;
}

struct Link {
  Link *next;
  unsigned *target;
};
static Link *chain(int length, unsigned *target) {
  return length ? new Link{chain(length - 1, target), target} : nullptr;
}

int main() {
  const int n = 3000;
  std::vector<unsigned> out(n + 1, 1);
  std::vector<unsigned *> places;
  for (unsigned &each : out)
    places.push_back(&each);
  std::vector<std::vector<int>> rows(n);
  std::vector<Link *> links(n);

  // These are parallel.
  VECTORIZE_OVER(i, n);
    std::vector<std::vector<int>> groups(i % 3 + 1);
    for (int k = 0; k < 9; k++)
      groups[k % groups.size()].push_back(i);
    groups.emplace_back(2, i);
    out[i] = groups[0].size() + groups.back()[1];
  END_VECTORIZE;
  VECTORIZE_OVER(i, n);
    std::unique_ptr<Node> root;
    for (int k = 0; k < 9; k++)
      insert(root, i * k % 17);
    out[i] += weigh(root.get());
  END_VECTORIZE;
  VECTORIZE_OVER(i, n);
    for (int k = 0; k < i % 9; k++)
      rows[i].push_back(k);
  END_VECTORIZE;

  // Each of these reaches the next iteration's element through a block.
  VECTORIZE_OVER(i, n);
    std::vector<unsigned *> own = {&out[i + 1]};
    *own[0] += out[i];
  END_VECTORIZE;
  VECTORIZE_OVER(i, n);
    unsigned spare = 0;
    std::vector<unsigned *> own(places.begin() + i, places.begin() + i + 2);
    own.push_back(&spare);
    *own[1] += *own[0];
  END_VECTORIZE;
  VECTORIZE_OVER(i, n);
    *chain(3, &out[i + 1])->next->next->target += out[i];
  END_VECTORIZE;
  VECTORIZE_OVER(i, n);
    Link *link = links[i] = new Link{};
    links[i]->target = &out[i + 1];
    *link->target += out[i];
  END_VECTORIZE;
  // It frees what the iteration before has read.
  VECTORIZE_OVER(i, n - 1);
    out[i] += links[i + 1]->next == nullptr;
    delete links[i];
  END_VECTORIZE;

  unsigned sum = 0;
  for (int i = 0; i < n; i++)
    sum = 31 * sum + out[i] + rows[i].size();
  std::printf("%u\n", sum);
}
