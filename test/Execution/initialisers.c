// RUN: %check-targets %s

// Designated initialisers, elided braces, implicit zeros and compound literals.
#include "Inputs/results.h"

enum { N = 23 };
static long out[N][12];

typedef struct { int x, y; } Pair;
typedef struct {
  char name[6];
  Pair pairs[3];
  double scale;
  const int *extra;
} Record;

static long digest(const int *values, int count) {
  long result = 0;
  for (int k = 0; k < count; k++)
    result = result * 31 + values[k];
  return result;
}

static long describe(const Record *record) {
  long result = record->scale * 4 + (record->extra ? *record->extra : -1);
  for (int k = 0; k < 3; k++)
    result = result * 7 + record->pairs[k].x - 2 * record->pairs[k].y;
  for (int k = 0; k < 6; k++)
    result = result * 3 + record->name[k];
  return result;
}

static Pair *grow(Pair *pair) {
  pair->x++;
  return pair;
}

int main(void) {
  VECTORIZE_OVER(i, N);
    const int n = i;
    const Pair pair = {.y = n, .x = -n};
    int sparse[] = {[5] = n, 6, [1] = 2 * n, [2 ... 3] = 9};
    int grid[2][3] = {1, n, 3, 4};
    int braced = {n + 1};
    Record designated = {.pairs[1].y = n, {5, 6}, .name = "ab", .extra = &braced};
    Record elided = {"abcdef", 1, 2, n, 4, 5, 6, 0.25 * n};
    Record from_struct = {.pairs = {[2] = pair, [0] = pair}};
    Record empty = {0};

    long *r = out[i];
    *r++ = digest(sparse, COUNT_OF(sparse));
    *r++ = digest(grid[0], 3) + 1000 * digest(grid[1], 3);
    *r++ = describe(&designated);
    *r++ = describe(&elided);
    *r++ = describe(&from_struct);
    *r++ = describe(&empty);
    *r++ = digest((int[4]){n, n * n}, 4);
    *r++ = (int[]){10, 20, 30}[n % 3];
    *r++ = grow(grow(&(Pair){n, 0}))->x;
    *r++ = ++(int){n};

    // The old value is read before any of it is overwritten.
    Pair turned = pair;
    turned = (Pair){turned.y, turned.x};
    *r++ = turned.x * 100 + turned.y;

    // Each pass starts from the initialiser, zeros included.
    for (int pass = 0; pass < 3; pass++) {
      int counts[40] = {pass};
      Pair *literal = &(Pair){.y = pass};
      counts[n] += 5;
      *r = *r * 100 + counts[n] + grow(literal)->x;
    }
  END_VECTORIZE;
  PRINT_TABLE(out);
}
