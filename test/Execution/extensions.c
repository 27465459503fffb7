// RUN: %check-targets %s

// _Generic, and GNU C's statement expressions, typeof and builtins.
#include "Inputs/results.h"

enum { N = 31 };
static long out[N][14];

#define LARGER(a, b)                                                           \
  ({                                                                           \
    __auto_type left = (a);                                                    \
    __typeof__(b) right = (b);                                                 \
    left > right ? left : right;                                               \
  })

static long from_int(int value) { return value + 1000; }
static long from_double(double value) { return value * 2; }
static long from_pointer(const long *value) { return -*value; }
#define CONVERT(x) _Generic((x), int: from_int, double: from_double, default: from_pointer)(x)

static int leaves_early(int n) {
  int total = 0;
  for (int k = 0; k < 6; k++)
    total += ({
      if (k == n % 4)
        continue;
      if (k + n == 20)
        break;
      if (k * n == 27)
        return -1;
      k * k;
    });
  return total;
}

int main(void) {
  VECTORIZE_OVER(i, N);
    int n = i, calls = 0;
    long *r = out[i];
    *r++ = LARGER(n++, 12);
    *r++ = n > 10 && ({ calls++; n % 2; });
    *r++ = n % 3 ? ({ int square = n * n; calls += 10; square; }) : 0;
    *r++ = calls;
    *r++ = leaves_early(i);
    *r++ = CONVERT(n) + CONVERT(n * 0.5) + CONVERT(&out[i][0]);
    *r++ = _Generic(n + 1u, unsigned: 1, default: calls++) + __builtin_choose_expr(0, n++, 10);

    const unsigned bits = n * 2654435761u;
    const unsigned long wide = bits * 0x10001ul << i;
    *r++ = __builtin_popcount(bits) + 100 * __builtin_popcountl(wide);
    *r++ = __builtin_clz(bits) + 100 * __builtin_clzl(wide);
    *r++ = __builtin_ctz(bits) + 100 * __builtin_ctzl(wide);
    *r++ = __builtin_bswap32(bits);
    *r++ = __builtin_expect(n > 5, 1) ? sizeof __func__ : __func__[n % 4];

    int product;
    *r++ = __builtin_mul_overflow(n, 100000000, &product);
    *r++ = product;
    _Static_assert(__builtin_types_compatible_p(__typeof__(n), int), "n is an int");
  END_VECTORIZE;
  PRINT_TABLE(out);
}
