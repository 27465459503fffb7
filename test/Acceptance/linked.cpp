// RUN: %check-targets %s

// Raw pointers with no stated length: a cyclic list, an interior pointer, two names for one array.
#include <cstdio>
#include <cstdlib>

struct Node {
  Node *next;
  int *values;
  int count;
};

static void add_previous(int *to, const int *from, int n) {
  for (int i = 0; i < n; ++i)
    to[i] += from[i];
}

int main() {
  int on_stack[3] = {7, 8, 9};
  int *heap = static_cast<int *>(std::calloc(100, sizeof(int)));
  for (int i = 0; i < 100; ++i)
    heap[i] = i;
  Node *c = new Node{nullptr, heap + 90, 10}, *b = new Node{c, on_stack, 3};
  Node a{b, heap, 50};
  c->next = &a;

  Node *longest = nullptr;
  long total = 0;
  __blockingoffload(heap) {
    add_previous(heap + 1, heap, 99);
    Node *node = &a;
    do {
      for (int i = 0; i < node->count; ++i)
        total += node->values[i]++;
      if (!longest || node->count > longest->count)
        longest = node;
      node = node->next;
    } while (node != &a);
    a.next = c; // a pointer stored on the device is a host pointer afterwards
  };

  std::printf("%ld %d %d %d %d\n", total, heap[99], on_stack[2], longest == &a, a.next == c);
  delete b;
  delete c;
  std::free(heap);
}
