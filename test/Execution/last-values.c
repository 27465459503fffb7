// RUN: %check-targets %s --gcc -- -Werror

// An object that no iteration reads before writing it keeps what the last writer left.
#include "Inputs/results.h"
#include <stdbool.h>

enum { N = 131 };
static int x[N];
static long out[N];

typedef struct { int at; double value; } Hit;
typedef struct { long scratch[4]; Hit hit; bool seen; } State;
static long shared_temporary;

static void remember(Hit *hit, int at) { *hit = (Hit){at, x[at] / 2.0}; }
static long twice(long value) {
  shared_temporary = value;
  return 2 * shared_temporary;
}

GPUKERN void members(int n, int limit, State *state, int *never) {
  VECTORIZE_OVER(i, n);
    for (int k = 0; k < 4; k++)
      state->scratch[k] = x[i] * k;
    out[i] = state->scratch[i % 4] + twice(i);
    if (x[i] > 9999)
      *never = 1;
    if (x[i] <= limit)
      continue;
    remember(&state->hit, i);
    state->seen = true;
  END_VECTORIZE;
}

static void variables(int n, int limit) {
  int found = 0, always = -1, k = -1, kind = -1, guarded = -1;
  const int *where = x;
  Hit apart = {-1, -1};
  VECTORIZE_OVER(i, n);
    always = x[i];
    if (always > limit) {
      found = 1;
      where = &x[i];
      apart.at = i;
    }
    if (i % 50 == 3)
      apart.value = i;
    if (x[i] % 2)
      guarded = i;
    out[i] = x[i] % 2 ? guarded : 0;
    if (i % 7 == 1)
      for (k = 0; k < i % 5; k++)
        out[i] += k;
    switch (x[i] % 16) {
    case 1:
      kind = i;
    case 2:
      kind = -i;
      break;
    default:
      goto next;
    }
    out[i] += kind;
  next:;
  END_VECTORIZE;
  printf("%d %d %d %d %d %d %d %g\n", found, always, k, kind, guarded, (int)(where - x), apart.at,
         apart.value);
}

int main(void) {
  for (int i = 0; i < N; i++)
    x[i] = i * 7919 % 1009;
  const int counts[] = {0, 1, 64, N}, limits[] = {900, 5000};
  for (int c = 0; c < 4; c++)
    for (int l = 0; l < 2; l++) {
      State state = {{9, 9, 9, 9}, {-1, -1}, false};
      members(counts[c], limits[l], &state, NULL);
      printf("%ld %d %g %d %ld\n", state.scratch[3], state.hit.at, state.hit.value, state.seen,
             shared_temporary);
      PRINT_INTEGERS(out, counts[c]);
      variables(counts[c], limits[l]);
      PRINT_INTEGERS(out, counts[c]);
    }
}
