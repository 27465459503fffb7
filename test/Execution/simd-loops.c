// RUN: %check-targets %s -- --offload-simd-macro=EACH_PARTICLE

// Loops marked by `#pragma omp simd` or written by a named macro. Those that break the promise
// in a way that the compiler can see stay in order.
#include "Inputs/results.h"
#include "xobjects/headers/atomicadd.h"

enum { N = 43 };

typedef struct { double *x, *speed; int *state; long index, count; } Particle;

#define EACH_PARTICLE(all, one)                                                \
  for (long index = 0; index < (all)->count; index++) {                        \
    Particle copy = *(all), *one = &copy;                                      \
    one->index = index;
#define END_PARTICLE }

static void move(Particle *p, double time) { p->x[p->index] += time * p->speed[p->index]; }

static void stop_if_beyond(Particle *p, double limit) {
  if (fabs(p->x[p->index]) <= limit)
    return;
  p->state[p->index]++;
  p->speed[p->index] = 0;
}

GPUKERN void track(double *x, double *speed, int *state, long count) {
  Particle all = {x, speed, state, 0, count};
  for (int turn = 0; turn < 3; turn++) {
    EACH_PARTICLE(&all, p)
      move(p, 0.5);
      stop_if_beyond(p, 12);
    END_PARTICLE
  }
}

GPUKERN void bounds(int *values, int first, int last) {
#pragma omp simd
  for (int k = first; k <= last; k++)
    values[k] += k;
#pragma omp simd
  for (int k = last; k > first; k -= 3)
    values[k] *= 2;
#pragma omp simd
  for (int *p = values + first; p < values + last; p += 2)
    *p += 1000;
}

GPUKERN void in_order(double *x, int *state, int *slots, long *results) {
  Particle all = {x, NULL, state, 0, N};
  EACH_PARTICLE(&all, p)
    if (p->state[p->index] == 0)
      break;
    p->state[p->index] = -1;
  END_PARTICLE

  EACH_PARTICLE(&all, p)
    if (p->x[p->index] > 0)
      slots[atomicAdd(&results[0], 1)] = p->index;
  END_PARTICLE

  long carried = 0;
  EACH_PARTICLE(&all, p)
    carried = (carried * 3 + p->state[p->index]) % 1009;
  END_PARTICLE
  results[1] = carried;

  EACH_PARTICLE(&all, p)
    slots[(int)fabs(p->x[p->index]) % 3] += 100;
  END_PARTICLE
}

GPUKERN void shared(const int *values, int first, int last) {
  long sum = 1, high = -1, hit = -1, seen = -1;
#pragma omp simd reduction(+ : sum)
  for (int k = first; k <= last; k++) {
    seen = values[k + 5];
    sum += seen;
    high = seen > high ? seen : high;
    if (seen % 5 == 2)
      hit = k;
  }
  // The end is no reduction, although the body only subtracts from it.
  long end = N;
#pragma omp simd
  for (int k = 0; k < end; k++)
    end -= 2;
  printf("%ld %ld %ld %ld %ld\n", sum, high, hit, seen, end);
}

static int grid[5][19];

int main(void) {
  double x[N], speed[N];
  int state[N] = {0}, values[N] = {0}, slots[N] = {0};
  long results[2] = {0};
  for (int i = 0; i < N; i++) {
    x[i] = (i - 21) * 0.75;
    speed[i] = i % 7 - 3;
  }
  track(x, speed, state, N - 2);
  bounds(values, 3, 39);
  bounds(values, 5, 4);
  in_order(x, state, slots, results);
  shared(values, -5, 26);
  shared(values, -3, 35);
  shared(values, 5, 4);

  VECTORIZE_OVER(row, 5);
#pragma omp simd
    for (int k = 0; k < 19 - row; k++)
      grid[row][k] = row * k + 1;
  END_VECTORIZE;

  PRINT_REALS(x, N);
  PRINT_INTEGERS(state, N);
  PRINT_INTEGERS(values, N);
  PRINT_INTEGERS(slots, N);
  PRINT_INTEGERS(results, 2);
  PRINT_TABLE(grid);
}
