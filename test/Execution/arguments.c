// RUN: %check-targets %s --gcc

// A kernel's pointers may lead to the heap, the stack or static data, inside objects, and alias.
#include "Inputs/results.h"
#include <stdlib.h>

enum { N = 20 };

GPUKERN void add(int n, const int *a, const int *b, int *sum) {
  VECTORIZE_OVER(i, n);
    sum[i] = a[i] + (b ? b[i] : 1000);
  END_VECTORIZE;
}

// The accesses lie before the argument, at places that the data decides.
GPUKERN void gather_backwards(const int *end, const unsigned char *distances, int *to) {
  VECTORIZE_OVER(i, N);
    to[i] = end[-distances[i]];
  END_VECTORIZE;
}

GPUKERN void through_aliases(int *a, int *b, const int *end, long *seen) {
  a[1] = 5;
  b[0] += 2;
  seen[0] = a[1];
  seen[1] = end - a;
  seen[2] = a + 1 == b;
}

GPUKERN void scalars(char c, short s, _Bool flag, float f, unsigned long u, double d, double *to) {
  to[0] = c, to[1] = s, to[2] = flag, to[3] = f, to[4] = u >> 40, to[5] = d;
}

GPUKERN void at_odd_offset(char *bytes) {
  VECTORIZE_OVER(i, 5);
    bytes[i] -= 32;
  END_VECTORIZE;
}

static int in_static[N];
static const int read_only[N] = {9, 8, 7, [N - 1] = 6};

int main(void) {
  int on_stack[N], *on_heap = malloc(N * sizeof(int)), *zeroed = calloc(2 * N, sizeof(int));
  unsigned char distances[N];
  for (int i = 0; i < N; i++) {
    on_stack[i] = i;
    on_heap[i] = 100 * i;
    distances[i] = 1 + i * 7 % N;
  }

  add(N, on_stack, on_heap, in_static);
  add(N, in_static, read_only, on_stack);
  add(N, on_heap, on_heap, on_heap);
  add(N - 7, on_stack + 7, NULL, zeroed + 3);
  add(N / 2, zeroed, zeroed + 5, zeroed + N);
  add(0, NULL, NULL, NULL);
  PRINT_INTEGERS(in_static, N);
  PRINT_INTEGERS(on_stack, N);
  PRINT_INTEGERS(on_heap, N);
  PRINT_INTEGERS(zeroed, 2 * N);

  gather_backwards(on_heap + N, distances, in_static);
  PRINT_INTEGERS(in_static, N);

  long seen[3];
  through_aliases(on_heap, on_heap + 1, on_heap + N, seen);
  PRINT_INTEGERS(seen, 3);

  on_heap = realloc(on_heap, 5000 * sizeof(int));
  add(N, on_heap, on_stack, on_heap + 4000);
  PRINT_INTEGERS(on_heap + 4000, N);

  struct { char text[11]; double values[6]; } *record = aligned_alloc(64, 64);
  snprintf(record->text, sizeof record->text, "abcdefghij");
  scalars(-3, -300, 1, 0.1f, -1ul, 0.1, record->values);
  at_odd_offset(record->text + 3);
  printf("%s\n", record->text);
  PRINT_REALS(record->values, 6);
  free(record);
  free(zeroed);
  free(on_heap);
}
