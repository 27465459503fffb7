// RUN: %check-targets %s

// Calls through pointers that are made on the device, in tables, and on the host.
#include "Inputs/results.h"

enum { N = 22 };
static long out[N][7];

typedef int (*Operation)(int, int);
typedef struct { Operation operation; int operand; } Step;

static int add(int a, int b) { return a + b; }
static int subtract(int a, int b) { return a - b; }
static int multiply(int a, int b) { return a * b; }
static void twice(long *value) { *value *= 2; }
static void negate(long *value) { *value = -*value; }

static const Operation table[] = {add, subtract, &multiply};

static Operation pick(int n) { return n % 2 ? subtract : multiply; }

static int fold(Operation operation, int count) {
  int result = 1;
  for (int k = 1; k <= count; k++)
    result = (*operation)(result, k);
  return result;
}

GPUKERN void apply(Operation from_host, const Step *steps, Operation *chosen) {
  VECTORIZE_OVER(i, N);
    long *r = out[i];
    *r++ = table[i % 3](i, 5);
    *r++ = fold(pick(i), i % 6) + fold(add, 3);
    *r++ = from_host(100, i);
    const Step step = steps[i % 3];
    *r++ = step.operation ? step.operation(i, step.operand) : -1;
    *r++ = (pick(i) == from_host) + 2 * (step.operation == add);

    // One callee, with a local and with an outer argument.
    void (*update)(long *) = i % 3 ? twice : negate;
    long own = i;
    update(&own);
    *r = own;
    update(r);
    chosen[i] = pick(i / 2);
  END_VECTORIZE;
}

int main(void) {
  const Step steps[] = {{add, 1000}, {NULL, 0}, {multiply, -3}};
  Operation chosen[N];
  apply(subtract, steps, chosen);
  for (int i = 0; i < N; i++)
    out[i][6] = chosen[i](i, 3);
  PRINT_TABLE(out);
}
