// RUN: %check-targets %s

// The device follows pointers that it finds in data, and the host follows those that it stores.
#include "Inputs/results.h"
#include <stdlib.h>

enum { N = 13 };

typedef struct { int *begin, *end; } Row;
typedef struct { Row *rows; const double *scale; const char *label; } Matrix;
typedef struct Node { struct Node *next, *previous; int value; } Node;

static int *largest[N];
static long sums[N];

GPUKERN void scan(Matrix matrix) {
  VECTORIZE_OVER(i, N);
    OFFLOADCC_INDEPENDENT;
    const Row *row = &matrix.rows[i];
    for (int *p = row->begin; p != row->end; p++) {
      sums[i] += *p * *matrix.scale + matrix.label[i % 3];
      if (!largest[i] || *p > *largest[i])
        largest[i] = p;
    }
    if (largest[i])
      *largest[i] += 100;
  END_VECTORIZE;
}

GPUKERN void reverse_ring(Node *start) {
  Node *node = start;
  int position = 0;
  do {
    Node *next = node->next;
    node->next = node->previous;
    node->previous = next;
    node->value += 10 * position++;
    node = next;
  } while (node != start);
}

int main(void) {
  Row *rows = calloc(N, sizeof *rows);
  for (int i = 1; i < N; i++) {
    rows[i].begin = malloc(i * sizeof(int));
    rows[i].end = rows[i].begin + i;
    for (int k = 0; k < i; k++)
      rows[i].begin[k] = (i + 5 * k) % 11;
  }
  const double scale = 2;
  scan((Matrix){rows, &scale, "abc"});
  PRINT_INTEGERS(sums, N);
  for (int i = 1; i < N; i++) {
    printf("row %d: %d at %td\n", i, *largest[i], largest[i] - rows[i].begin);
    free(rows[i].begin);
  }
  free(rows);

  // A cycle through static data, the stack and the heap.
  static Node in_static;
  Node on_stack, *on_heap = malloc(2 * sizeof *on_heap);
  Node *ring[] = {&in_static, on_heap + 1, &on_stack, on_heap};
  for (int k = 0; k < 4; k++)
    *ring[k] = (Node){ring[(k + 1) % 4], ring[(k + 3) % 4], k};
  reverse_ring(&in_static);
  const Node *node = &in_static;
  for (int k = 0; k < 5; k++, node = node->next)
    printf("%d, after %d\n", node->value, node->previous->value);
  free(on_heap);
}
