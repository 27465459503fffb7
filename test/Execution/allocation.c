// C's allocation functions, for memory that dies within the call.
// RUN: %check-targets %s --gcc
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <xobjects/headers/common.h>

typedef struct Link {
  struct Link *next;
  int *counter;
} Link;

static long grown(int count) {
  int *values = NULL;
  long sum = 0;
  for (int k = 0; k < count; k++) {
    values = realloc(values, (k + 1) * sizeof *values);
    values[k] = k * k;
  }
  for (int k = 0; k < count; k++)
    sum += values[k];
  free(values);
  return sum;
}

static long zeroed(int count) {
  long *dirty = malloc(count * sizeof *dirty), sum = 0;
  for (int k = 0; k < count; k++)
    dirty[k] = -1;
  free(dirty);
  long *clean = calloc(count, sizeof *clean);
  clean[count / 2] = count;
  for (int k = 0; k < count; k++)
    sum += clean[k];
  free(clean);
  return sum;
}

static long aligned(int i) {
  void *other;
  char *page = aligned_alloc(256, 256);
  long wrong = (uintptr_t)page % 256 + posix_memalign(&other, 64, i + 1);
  wrong += (uintptr_t)other % 64;
  page[255] = 1;
  free(page);
  free(other);
  void *volatile vast = calloc(SIZE_MAX / 2, i + 3);
  return wrong + (posix_memalign(&other, 12, 8) != 0) + !vast;
}

// The list is never freed, and points to a local variable.
static long linked(int count) {
  int visits = 0;
  Link *first = NULL;
  for (int k = 0; k < count; k++) {
    Link *link = malloc(sizeof *link);
    *link = (Link){first, &visits};
    first = link;
  }
  for (Link *link = first; link; link = link->next)
    ++*link->counter;
  return visits;
}

GPUKERN void each(int n, long (*out)[4]) {
  VECTORIZE_OVER(i, n);
    out[i][0] = grown(i);
    out[i][1] = zeroed(i + 1);
    out[i][2] = aligned(i);
    out[i][3] = linked(i % 5);
  END_VECTORIZE;
}

// One launch allocates, the next two use the memory, and the last frees it.
GPUKERN void across(int n, long *out) {
  long *squares = malloc(n * sizeof *squares);
  VECTORIZE_OVER(i, n);
    squares[i] = i * i;
  END_VECTORIZE;
  VECTORIZE_OVER(i, n);
    out[i] = squares[n - 1 - i];
  END_VECTORIZE;
  free(squares);
}

int main(void) {
  enum { N = 20 };
  long out[N][4], reversed[N];
  each(N, out);
  across(N, reversed);
  for (int i = 0; i < N; i++)
    printf("%ld %ld %ld %ld %ld\n", out[i][0], out[i][1], out[i][2], out[i][3],
           reversed[i]);
}
