// RUN: %check-targets %s --gcc

// Bit-fields keep the host's layout, truncation and sign. OpenCL C has none of its own.
#include "Inputs/results.h"
#include <stdbool.h>

enum { N = 33 };

typedef struct {
  unsigned small : 3;
  int negative : 5;
  bool flag : 1;
  unsigned : 2;
  unsigned wide : 20;
  unsigned : 0;
  char plain;
  long big : 40;
  unsigned long rest : 9;
} Fields;

typedef struct __attribute__((packed)) {
  unsigned char first : 5;
  unsigned straddling : 30;
  int last : 7;
} Packed;

// The plain member shares the storage unit of the bit-field, and is another memory location.
typedef struct {
  unsigned bits : 8;
  unsigned char neighbour;
} Shared;

static const Fields preset = {5, -7, true, 0xabcde, 'p', -123456789012, 300};
static Fields fields[N];
static Packed packed[N];
static Shared shared[N];
static long out[N][10];

static void step(Fields *f, int n) {
  f->small += n;
  f->negative--;
  f->wide ^= n << 13;
  f->big *= -3;
}

int main(void) {
  for (int i = 0; i < N; i++)
    fields[i] = (Fields){i, -i / 3, i % 2, 1000 * i, 'a' + i % 26, i * 1000000007L, 17 * i};

  VECTORIZE_OVER(i, N);
    Fields own = {.negative = i, .flag = i & 6, .big = preset.big + i};
    step(&own, i);
    step(&fields[i], 3);
    long *r = out[i];
    *r++ = own.small;
    *r++ = own.negative;
    *r++ = own.flag + own.wide;
    *r++ = own.big;
    // An assignment's value is the truncated one, and a narrow unsigned field promotes to int.
    *r++ = own.small = i;
    *r++ = own.small - 8 < 0;
    *r++ = own.small++;
    *r++ = --own.rest;
    *r++ = preset.negative * preset.small + preset.wide;
    fields[i].flag = !fields[i].flag;
    packed[i] = (Packed){i, 0x3fffffff - 77777 * i, -i};
    packed[i].straddling >>= 1;
    *r++ = packed[i].straddling + packed[i].last;
  END_VECTORIZE;

  VECTORIZE_OVER(i, 2 * N);
    if (i < N)
      shared[i].bits = 3 * i;
    else
      shared[i - N].neighbour = i;
  END_VECTORIZE;

  PRINT_TABLE(out);
  for (int i = 0; i < N; i++) {
    const Fields f = fields[i];
    printf("%d %d %d %d %c %ld %d, %d %d %d, %d %d\n", f.small, f.negative, f.flag, f.wide, f.plain,
           (long)f.big, (int)f.rest, packed[i].first, packed[i].straddling, packed[i].last,
           shared[i].bits, shared[i].neighbour);
  }
}
