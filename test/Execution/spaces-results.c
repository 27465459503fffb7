// RUN: %check-targets %s

// A result's space follows the arguments, through pointers to pointers and void pointers too.
#include "Inputs/results.h"

enum { N = 23 };
static const int fixed[4] = {5, 40, 6, 7};
static int data[N][4];
static long out[N][8];

static const int *largest(const int *values, int count) {
  const int *best = values;
  for (const int *p = values; p != values + count; p++)
    if (*p > *best)
      best = p;
  return best;
}

static int *find(int *values, int count, int wanted) {
  for (int k = 0; k < count; k++)
    if (values[k] == wanted)
      return &values[k];
  return NULL;
}

static int *second(const int *ignored, int *result) { return result + (*ignored & 1); }
static int *row_of(long i) { return data[i]; }

static int take(const int **cursor) { return *(*cursor)++; }
static void point_at(int **pointer, int *target) { *pointer = target; }
static void skip(const int ***handle) { ++**handle; }

static void *advance(void *base, long bytes) { return (char *)base + bytes; }
static int read_as_int(const void *context) { return *(const int *)context; }

// The annotation is a hint, which a local argument overrides.
GPUFUN int first_of(GPUGLMEM const int *values) { return values[0]; }

int main(void) {
  for (int i = 0; i < N; i++)
    for (int k = 0; k < 4; k++)
      data[i][k] = (i + 1) * (k + 2) % 7;

  VECTORIZE_OVER(i, N);
    int own[4] = {i % 5, 2, i % 7, 3};
    long *r = out[i];
    *r++ = *largest(own, 4) + 10 * *largest(data[i], 4) + 100 * *largest(fixed, 1 + i % 4);

    int *in_own = find(own, 4, 4), *in_data = find(row_of(i), 4, 4);
    *r++ = (in_own ? in_own - own : -1) * 10 + (in_data ? in_data - data[i] : -1);
    *second(own, data[i]) += 10;
    *second(data[i], own) += 20;

    const int *local = own, *outer = data[i], *constant = fixed;
    const int **handle = &outer;
    skip(&handle);
    *r++ = take(&local) + take(&outer) + take(&constant);
    *r++ = take(&local) + take(&outer) + take(&constant);

    int *to_own, *to_data;
    point_at(&to_own, own + 3);
    point_at(&to_data, data[i] + 3);
    *to_data += ++*to_own;
    *r++ = read_as_int(advance(own, 12)) + 100 * read_as_int(advance(data[i], 12));
    *r++ = read_as_int(fixed + 1);
    *r++ = first_of(own) + 100 * first_of(data[i]);
    // A pointer made from an integer is outer.
    *r++ = *(int *)((uintptr_t)data[i] + sizeof(int));
  END_VECTORIZE;
  PRINT_TABLE(out);
  PRINT_TABLE(data);
}
