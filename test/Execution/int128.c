// RUN: %check-targets %s

// Each operator on each pair of some awkward numbers. OpenCL has no such type of its own.
#include "Inputs/results.h"

typedef __int128 Wide;
typedef unsigned __int128 Unsigned;
enum { K = 9, N = K * K };
static const Wide numbers[K] = {
    0, 1, -7, UINT64_MAX, (Wide)1 << 64, -((Wide)1 << 64) - 1, (Wide)0x123456789abcdef << 47 | 0x777,
    // These round wrongly if the low word is dropped.
    ((Wide)0x1000001 << 100) + 1, -((Wide)0x20000000000001 << 70) - 1};
static Unsigned out[N][14];

typedef struct { char tag; Wide value; } Tagged;

GPUKERN void compute(Wide shift, Tagged *tagged, Wide *total) {
  VECTORIZE_OVER(i, N);
    const Wide a = numbers[i / K], b = numbers[i % K];
    const Unsigned x = a, y = b;
    Unsigned *r = out[i];
    *r++ = x + y + shift;
    *r++ = x - y;
    *r++ = x * y;
    *r++ = b ? a / b ^ a % b * 3 : -x;
    *r++ = y ? x / y ^ x % y * 3 : ~x;
    *r++ = y << i * 3 % 128;
    *r++ = b >> i * 5 % 128 ^ (y >> i * 7 % 128) * 3;
    *r++ = (a < b) + 2 * (x < y) + 4 * (a >= b) + 8 * (x > y) + 16 * (x <= y) + 32 * (a == b) + 64 * !a;
    *r++ = (a & b) + (a | 5) + (signed char)b + (unsigned)a;
    *r++ = (Wide)(float)a;
    *r++ = (Wide)(double)b;
    *r++ = (Unsigned)((double)x * 0.3) + (Wide)(-1.5f * i);
    *r++ = numbers[y % K];
    switch (a) {
    case -7:
    case (Wide)1 << 64:
      ++*r;
    default:
      *r += 2;
    case 0:;
    }
    tagged[i].value -= b;
    *total += a >> 8;
  END_VECTORIZE;
}

int main(void) {
  Tagged tagged[N] = {{'a', 5}};
  Wide total = 1;
  compute((Wide)3 << 100, tagged, &total);
  for (int i = 0; i < N; i++) {
    for (int k = 0; k < 14; k++)
      printf("%lx:%lx ", (long)(out[i][k] >> 64), (long)out[i][k]);
    printf("%lx\n", (long)(tagged[i].value >> 10));
  }
  printf("%lx %lx\n", (long)(total >> 64), (long)total);
}
