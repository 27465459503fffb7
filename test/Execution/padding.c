// memset and memcpy reach the padding of a struct too.
// RUN: %check-targets %s
#include <stdio.h>
#include <string.h>
#include <xobjects/headers/common.h>

struct key {
  char kind;
  long number;
};

static int sum_of_bytes(const void *object, int size) {
  int sum = 0;
  while (size--)
    sum += ((const char *)object)[size];
  return sum;
}

int main(void) {
  int sums[19];
  VECTORIZE_OVER(i, 19);
    struct key a, b;
    for (int k = 0; k < (int)sizeof a; k++)
      ((char *)&a)[k] = i, ((char *)&b)[k] = 1;
    memcpy(&b, &a, sizeof a);
    memset(&a, 0, sizeof a);
    sums[i] = 1000 * sum_of_bytes(&a, sizeof a) + sum_of_bytes(&b, sizeof b);
  END_VECTORIZE;
  for (int i = 0; i < 19; i++)
    printf("%d\n", sums[i]);
}
