// RUN: %check-targets %s

// A listed variable is a copy, made when the block is entered.
#include "Inputs/results.h"

typedef struct { int values[3]; int *target; } Bundle;

static void bump(int *value) { ++*value; }

int main(void) {
  int copied = 1, shared = 1, seen[4] = {0};
  int *alias = &copied;
  __blockingoffload(copied) {
    copied += 10;
    bump(&copied);
    bump(&shared);
    // The pointer still leads to the original.
    *alias += 100;
    seen[0] = copied;
  };
  printf("copy %d, original %d, shared %d\n", seen[0], copied, shared);

  Bundle bundle = {{1, 2, 3}, &shared};
  int *cursor = seen;
  __blockingoffload(bundle, cursor) {
    bundle.values[1] = 20;
    *bundle.target = bundle.values[0] + bundle.values[1];
    *++cursor = 7;
  }
  printf("member %d, shared %d, cursor at %td, stored %d\n", bundle.values[1], shared,
         cursor - seen, seen[1]);

  int table[4] = {1, 2, 3, 4};
  for (int scale = 1; scale <= 2; scale++) {
    __blockingoffload(table, scale) {
      table[0] += 4;
      scale *= 10;
      VECTORIZE_OVER(i, 4);
        seen[i] = table[i] * scale;
      END_VECTORIZE;
    };
    PRINT_INTEGERS(seen, 4);
  }
  PRINT_INTEGERS(table, 4);
}
