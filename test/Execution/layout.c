// RUN: %check-targets %s

// Packed and over-aligned types, enums and _Bool have the host's layout on every target.
#include "Inputs/results.h"
#include <stddef.h>

enum { N = 21 };

typedef struct __attribute__((packed)) {
  char tag;
  double value;
  short counts[3];
  int last;
} Packed;

#pragma pack(push, 2)
typedef struct { char tag; long value; } PackedByTwo;
#pragma pack(pop)

typedef struct {
  _Bool flag;
  _Alignas(32) int value;
  Packed inner;
} Aligned;

typedef enum __attribute__((packed)) { Red = 1, Green, Blue = 200 } Colour;
enum Signed { Below = -3, Zero = 0, Above };
enum Wide { Far = 0x123456789 };
typedef struct { Colour colour; enum Signed sign; enum Wide wide; } Enums;

static Packed packed[N];
static PackedByTwo by_two[N];
static Aligned aligned[N];
static Enums enums[N];
static long out[N][7];

int main(void) {
  for (int i = 0; i < N; i++)
    packed[i] = (Packed){'a' + i, i * 0.5, {i, 2 * i, 3 * i}, -i};

  VECTORIZE_OVER(i, N);
    packed[i].value += packed[i].counts[i % 3];
    packed[i].last *= 1000;
    by_two[i].value = packed[i].last * 100000L;
    by_two[i].tag = packed[i].tag;

    Aligned own = {i % 3, i, packed[i]};
    own.inner.counts[1]++;
    aligned[i] = own;

    Colour colour = i % 2 ? Blue : Red;
    colour++;
    enums[i] = (Enums){colour, i % 3 ? Below : Above, Far};

    long *r = out[i];
    *r++ = sizeof(Packed) + 100 * sizeof(PackedByTwo) + 10000 * sizeof(Aligned);
    *r++ = offsetof(Aligned, inner.counts[2]) + 100 * _Alignof(Aligned);
    *r++ = (char *)&aligned[i].value - (char *)aligned;
    *r++ = (char *)&own.inner - (char *)&own;
    *r++ = (char *)(by_two + i) - (char *)by_two;
    *r++ = (colour == Green) + 2 * (enums[i].sign < Zero);
    *r++ = enums[i].wide + enums[i].colour;
  END_VECTORIZE;

  PRINT_TABLE(out);
  for (int i = 0; i < N; i++)
    printf("%g %d, %c %ld, %d %d %d %g, %d %d\n", packed[i].value, packed[i].last, by_two[i].tag,
           by_two[i].value, aligned[i].flag, aligned[i].value, aligned[i].inner.counts[1],
           aligned[i].inner.value, enums[i].colour, enums[i].sign);
}
