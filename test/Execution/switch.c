// RUN: %check-targets %s --gcc

// switch with fallthrough, ranges, nesting, and labels inside other statements.
#include "Inputs/results.h"

enum { N = 43 };
static long out[N][6];
static int source[N], copies[N][12];

static int fall_through(int n) {
  int result = 0;
  switch (n % 8) {
    int declared_before_the_labels;
  case 0:
    result += 1;
  case 1:
  case 2:
    declared_before_the_labels = n;
    result += declared_before_the_labels;
    break;
  default:
    result += 100;
  case 5:
    if (n > 20)
      break;
    result += 1000;
  case 6:
    return -result;
  }
  return result;
}

static int classify(long n) {
  switch (n) {
  case -0x100000000L:
    return 1;
  case 0:
    return 2;
  case 0x100000000L ... 0x400000000L:
    return 3;
  }
  return 4;
}

static int nested(unsigned char outer, char inner) {
  int result = 0;
  for (int round = 0; round < 3; round++) {
    switch (outer) {
    case 250 ... 255:
      switch (inner + round) {
      case 'a':
        continue;
      case 'b':
        result += 7;
        break;
      }
      result *= 2;
      break;
    case 0:
      while (result < 20)
        if ((result += 6) % 4 == 0)
          break;
    }
    result++;
  }
  return result;
}

static int label_in_branch(int n) {
  int result = 0;
  switch (n % 3) {
  case 0:
    if (n % 2) {
      result += 1;
    case 1:
      result += 10;
    } else {
    case 2:
      result += 100;
    }
  }
  return result;
}

static void duffs_device(int *to, const int *from, int count) {
  int rounds = (count + 3) / 4;
  switch (count % 4) {
  case 0:
    do {
      *to++ = *from++;
    case 3:
      *to++ = *from++;
    case 2:
      *to++ = *from++;
    case 1:
      *to++ = *from++;
    } while (--rounds > 0);
  }
}

GPUKERN void structured(int uniform) {
  VECTORIZE_OVER(i, N);
    out[i][0] = fall_through(i);
    out[i][1] = fall_through(uniform) + i;
    out[i][2] = classify((i % 8 - 2) * 0x100000000L);
    out[i][3] = nested(248 + i % 10, 'a' - i % 3);
    switch (i) {}
    switch (i)
    default:
      out[i][4] = 1;
  END_VECTORIZE;
}

GPUKERN void unstructured(void) {
  VECTORIZE_OVER(i, N);
    out[i][5] = label_in_branch(i);
    duffs_device(copies[i], source + i / 2, 1 + i % 11);
  END_VECTORIZE;
}

int main(void) {
  for (int i = 0; i < N; i++)
    source[i] = i * i + 1;
  structured(11);
  unstructured();
  PRINT_TABLE(out);
  PRINT_TABLE(copies);
}
