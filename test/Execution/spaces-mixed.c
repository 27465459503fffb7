// RUN: %check-targets %s --gcc

// Pointers whose space only the run can know.
#include "Inputs/results.h"

enum { N = 25 };
static const int fixed[2] = {700, 800};
static int data[N][2];
static long out[N][7];

typedef struct Node { struct Node *next; int value; } Node;
static Node last = {NULL, 9};

static int *smaller(int *a, int *b) { return *a < *b ? a : b; }

static void swap(int **a, int **b) {
  int *held = *a;
  *a = *b;
  *b = held;
}

static long digits(const Node *node) {
  long result = 0;
  for (; node; node = node->next)
    result = result * 10 + node->value;
  return result;
}

GPUKERN void mix(int seed) {
  // A variable of the block, which all iterations share.
  int frame[2] = {seed, 2 * seed};
  VECTORIZE_OVER(i, N);
    int own[2] = {12, i};
    long *r = out[i];

    int *either = i % 2 ? own : data[i];
    either[1] += 100;
    *smaller(own, data[i]) += 1000;
    *r++ = (either == own) + 2 * (either == data[i]) + 4 * (either + 1 > either);

    const int *sources[] = {own, data[i], fixed, frame, NULL};
    const int *source = sources[i % 5];
    *r++ = source ? source[1] : -1;
    *r++ = source ? &source[2] - source : 0;

    int *front = own, *back = data[i];
    for (int pass = 0; pass < i % 4; pass++) {
      *back += *front;
      swap(&front, &back);
    }
    *r++ = *front;

    Node second = {&last, i % 9}, first = {i % 3 ? &second : &last, 1};
    *r++ = digits(&first);

    Node copy = *(i % 2 ? &first : &last);
    *r++ = copy.value + ((const char *)either)[4];
    *r++ = own[0] * 10000 + own[1];
  END_VECTORIZE;
}

int main(void) {
  for (int i = 0; i < N; i++)
    data[i][0] = data[i][1] = i;
  mix(30);
  PRINT_TABLE(out);
  PRINT_TABLE(data);
}
