// RUN: %check-targets %s

// Unions reinterpret their bytes, in private and in outer memory.
#include "Inputs/results.h"

enum { N = 27 };

typedef union {
  unsigned char bytes[8];
  double real;
  uint64_t bits;
  struct { uint32_t low, high; };
  float halves[2];
} Word;

typedef struct {
  enum { Integer, Real, Pair } kind;
  union {
    int integer;
    double real;
    short pair[2];
  };
} Value;

static const Word constants[2] = {{.real = -2.5}, {{1, 2, 3, 4, 5, 6, 7, 8}}};
static Word words[N];
static Value values[N];
static long out[N][7];

static Word negated(Word word) {
  word.high ^= 1u << 31;
  return word;
}

static Value make(int n) {
  switch (n % 3) {
  case 0:
    return (Value){Integer, .integer = n};
  case 1:
    return (Value){Real, .real = n * 1.5};
  }
  return (Value){Pair, .pair = {n, -2 * n}};
}

static long total(const Value *value) {
  return value->kind == Integer ? value->integer
         : value->kind == Real  ? (long)(value->real * 2)
                                : value->pair[0] + value->pair[1];
}

int main(void) {
  VECTORIZE_OVER(i, N);
    Word word = {.real = i * 0.37};
    long *r = out[i];
    *r++ = word.bits;
    *r++ = word.bytes[i % 8];
    *r++ = negated(word).real * 64;
    word.halves[i % 2] = i;
    word.bytes[3] |= 0x80;
    *r++ = word.low + (long)word.high;
    *r++ = constants[i % 2].high;
    words[i] = word;
    words[i].bytes[0] = i;
    *r++ = words[i].low;

    const Value own = make(i + 1);
    values[i] = make(i);
    *r++ = total(&own) * 1000 + total(&values[i]);
  END_VECTORIZE;
  PRINT_TABLE(out);
  for (int i = 0; i < N; i++)
    printf("%lx %ld\n", words[i].bits, total(&values[i]));
}
