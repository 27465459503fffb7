// RUN: %check-targets %s --gcc

// atomicAdd on every type loses no update, returns the old value and spares its neighbours.
#include "Inputs/results.h"
#include "xobjects/headers/atomicadd.h"

enum { N = 211 };

#define TYPES(X)                                                               \
  X(int8_t) X(uint8_t) X(int16_t) X(uint16_t) X(int32_t) X(uint32_t) X(int64_t) X(uint64_t)        \
  X(float) X(double)

// The first and the last element get no update.
#define DECLARE(Type) static _Alignas(8) Type bins_##Type[8] = {1, 2, 3, 4, 5, 6, 7, 8};
#define ADD(Type) atomicAdd(&bins_##Type[1 + i % 6], (Type)(i % 100));
#define PRINT(Type) PRINT_INTEGERS(bins_##Type, 8);
TYPES(DECLARE)

static int tickets[N], times_drawn[N];

static void count(double *total, double amount) { atomicAdd(total, amount); }

GPUKERN void draw(int *next, int64_t *wide, double *total) {
  VECTORIZE_OVER(i, N);
    tickets[i] = atomicAdd(next, 1);
    if (i % 4 == 0)
      atomicAdd(wide, -0x100000001);
    double own = 1;
    count(&own, 0.5);
    count(total, own);
  END_VECTORIZE;
}

int main(void) {
  VECTORIZE_OVER(i, N);
    TYPES(ADD)
  END_VECTORIZE;
  TYPES(PRINT)

  int next = 0;
  int64_t wide = 5;
  double total = 0;
  draw(&next, &wide, &total);
  for (int i = 0; i < N; i++)
    times_drawn[tickets[i]]++;
  PRINT_INTEGERS(times_drawn, N);
  printf("%d %ld %g\n", next, wide, total);

  double old[3];
  __blockingoffload {
    old[0] = atomicAdd(&bins_int8_t[3], -100);
    old[1] = atomicAdd(&bins_uint16_t[1], 9);
    old[2] = atomicAdd(&bins_float[2], 0.5f);
  };
  PRINT_REALS(old, 3);
  printf("%d %d %g\n", bins_int8_t[3], bins_uint16_t[1], bins_float[2]);
}
