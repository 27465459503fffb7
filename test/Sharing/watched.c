// A watch lets an access reach the map's own output, unless another iteration stores there.
// RUN: %check-targets %s -- -DN=203
#include "Inputs/digest.h"

typedef struct Node {
  const struct Node *next;
  const int *value;
} Node;

// Each iteration reads its own row.
GPUKERN void own(int n, int width, const Node *lists, int *out) {
  VECTORIZE_OVER(i, n);
    for (int k = 0; k < width; k++)
      for (const Node *node = lists + i; node; node = node->next)
        out[i * width + k] += *node->value;
  END_VECTORIZE;
}

// It reads the elements of the level below, whose iterations store nothing.
GPUKERN void by_level(int n, int wanted, const short *level, const Node *lists, int *out) {
  VECTORIZE_OVER(i, n);
    if (level[i] != wanted) continue;
    int total = 0;
    for (const Node *node = lists + i; node; node = node->next)
      total += *node->value;
    out[i] = total;
  END_VECTORIZE;
}

int main(void) {
  static int out[3 * N];
  static short level[N];
  static Node lists[N], tails[N];
  FILL(out, mixed(i) % 100);
  FILL(tails, ((Node){0, out + 3 * i + 1}));
  FILL(lists, ((Node){tails + i, out + 3 * i + 2}));
  AFTER(own(N, 3, lists, out), out);

  FILL(level, i % 2);
  FILL(tails, ((Node){0, out + i / 2 * 2}));
  FILL(lists, ((Node){tails + i, out + mixed(i) % (N / 2) * 2}));
  AFTER(by_level(N, 1, level, lists, out), out);
}
