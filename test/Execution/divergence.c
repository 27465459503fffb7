// RUN: %check-targets %s --gcc

// Neighbouring iterations take different branches, loop counts and returns.
#include "Inputs/results.h"

enum { N = 101 };
static long out[N][8];

typedef struct { double position; int bounces; } Ball;

static int smallest_factor(int n) {
  if (n < 2)
    return 0;
  for (int factor = 2; factor * factor <= n; factor++)
    if (n % factor == 0)
      return factor;
  return n;
}

static void bounce(Ball *ball, double step) {
  ball->position += step;
  if (ball->position < 10)
    return;
  ball->position -= 10;
  if (++ball->bounces % 2)
    return;
  ball->position /= 2;
}

static int search(int n, int limit) {
  for (int a = 0; a < limit; a++) {
    int b = a;
    while (b < n % 11) {
      if (a * b == n % 13 + 3)
        return 100 * a + b;
      if (++b == 7)
        break;
    }
    if (b == 9)
      return -a;
  }
  return -100;
}

GPUKERN void diverge(int limit, int uniform_flag) {
  VECTORIZE_OVER(i, N);
    long *r = out[i];
    r[0] = smallest_factor(i);
    r[1] = search(i, limit);

    // Assigned from constants, and still different between lanes.
    int level = 0;
    if (i % 2) {
      level = 1;
      if (uniform_flag)
        level = i % 3 ? 2 : 3;
    } else if (i % 10 == 4) {
      level = 4;
    }
    r[2] = level;

    // The counter is uniform inside the loop, and varying after it.
    int k;
    for (k = 0; k < limit; k++)
      if (k * k > i % 40)
        break;
    r[3] = k;

    // A lane that has left the loop keeps its values.
    Ball ball = {i % 7, 0};
    float speed = 0.5f;
    signed char steps = 0;
    while (ball.bounces < i % 4) {
      bounce(&ball, speed);
      speed += 0.75f;
      steps++;
    }
    r[4] = ball.position * 64 + 10000 * steps;
    r[5] = speed * 4;

    // The index stops being linear.
    long index = i;
    if (i % 8 == 5)
      index += 3;
    r[6] = index;
    if (i >= 32 && i < 80)
      continue;
    if (i == 90)
      r[7] = limit;
  END_VECTORIZE;
}

int main(void) {
  diverge(6, 1);
  PRINT_TABLE(out);
  diverge(0, 0);
  PRINT_TABLE(out);
}
