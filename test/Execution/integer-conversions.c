// RUN: %check-targets %s --gcc

// Promotions, the usual arithmetic conversions, and conversions to and from floating point.
#include "Inputs/results.h"
#include <stdbool.h>

enum { N = 41 };
static long out[N][32];

static signed char narrow(int value) { return value; }
static long widen(unsigned short value) { return value; }

GPUKERN void convert(const long *seeds, long (*rows)[32]) {
  VECTORIZE_OVER(i, N);
    const long seed = seeds[i];
    const char c = seed;
    const signed char s8 = seed;
    const unsigned char u8 = seed >> 3;
    const short s16 = seed;
    const unsigned short u16 = seed >> 5;
    const int s32 = seed;
    const unsigned u32 = seed >> 7;
    const unsigned long long u64 = seed;
    long *r = rows[i];

    *r++ = c;
    *r++ = u8 + u8;
    *r++ = s8 * u8;
    *r++ = ~u8;
    *r++ = -u16;
    *r++ = u8 << 12;
    *r++ = s16 >> 3;
    *r++ = u8 - u16 < 0;
    *r++ = s32 < u32;
    *r++ = (long)s32 < u32;
    *r++ = s8 + u32;
    *r++ = s32 + u64;
    *r++ = s16 / 7u;
    *r++ = i % 2 ? s8 : u32;
    *r++ = narrow(u16) + widen(s8);
    *r++ = (bool)(seed & 0x100) + (bool)(u8 * 0x1p-10);

    unsigned char small = u8;
    small += 200;
    *r++ = small;
    small /= -3;
    *r++ = small;
    short half = s8;
    half *= 2.5;
    *r++ = half;
    // The shift is done in int, so its count may exceed the width of the variable.
    unsigned char shifted = u8;
    shifted >>= 9;
    *r++ = shifted;
    bool flag = s8 > 0;
    flag += 2;
    *r++ = flag;

    *r++ = (int)(s16 / 4.0);
    *r++ = (unsigned)(u32 * 0.75);
    *r++ = (long)(float)s32;
    *r++ = (long)(double)u32;
    *r++ = (long)(float)u32;
    *r++ = (unsigned long)((double)(u64 & ~0xffful));
    *r++ = (unsigned long)((float)u64 / 4);
    *r++ = (long)((double)(seed >> 1));
    *r++ = (signed char)(s8 * 0.5f);
    *r++ = sizeof(u8 + u8) + 10 * sizeof(s32 + u64) + 100 * sizeof 'a';
    *r++ = (-1 < 0u) + 2 * (-1L < 0u) + 4 * (0xffffffff > 0) + 8 * (-2147483648 < 0);
  END_VECTORIZE;
}

int main(void) {
  long seeds[N] = {0, 1, -1, 127, 128, 32768, INT32_MIN, INT64_MAX, INT64_MIN};
  for (int i = 9; i < N; i++)
    seeds[i] = i * 0x9e3779b97f4a7c15ul;
  convert(seeds, out);
  PRINT_TABLE(out);
}
