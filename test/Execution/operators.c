// RUN: %check-targets %s

// Every arithmetic, bitwise, comparison and assignment operator, and their precedence.
#include "Inputs/results.h"

enum { N = 37 };
static long signed32[N][24], unsigned32[N][24], signed64[N][24], unsigned64[N][24];
static double floats[N][8], doubles[N][8];

#define INTEGER_OPERATORS(Type, row)                                           \
  {                                                                            \
    const Type a = (i - 18) * 1237, b = i % 2 ? i + 1 : -i - 1;                \
    const int shift = i % 13;                                                  \
    long *r = row;                                                             \
    *r++ = a + b;                                                              \
    *r++ = a - b;                                                              \
    *r++ = a * b;                                                              \
    *r++ = a / b;                                                              \
    *r++ = a % b;                                                              \
    *r++ = a / 8 + a % 8;                                                      \
    *r++ = a / 7 + a % 7;                                                      \
    *r++ = a & b;                                                              \
    *r++ = a | b;                                                              \
    *r++ = a ^ b;                                                              \
    *r++ = ~a;                                                                 \
    *r++ = - -a + +b;                                                          \
    *r++ = a >> shift;                                                         \
    *r++ = (a & 0xfff) << shift;                                               \
    *r++ = (a < b) + 2 * (a <= b) + 4 * (a > b) + 8 * (a >= b);                \
    *r++ = (a == 0) + 2 * (a != b) + 4 * !a + 8 * !!b;                         \
    *r++ = (a && b) + 2 * (a || shift);                                        \
    *r++ = a - (b - shift) - (a - b) * (shift + 1);                            \
    *r++ = a / (b * 2) * (shift % (5 % 3));                                    \
    *r++ = (a & (b == 4)) | ((a ^ b) & 12);                                    \
    *r++ = (a > 0 ? b > 0 : shift) ? a : b < 0 ? 1 : 2;                        \
    Type x = a;                                                                \
    x += b, x *= 3, x -= shift, x /= b;                                        \
    *r++ = x;                                                                  \
    x %= 1000, x &= 0x7f7, x <<= shift, x |= 5, x ^= b, x >>= 2;               \
    *r++ = x;                                                                  \
    *r++ = -(a < b);                                                           \
  }

// Division is correctly rounded and the products are exact, so all digits must agree.
#define REAL_OPERATORS(Type, row)                                              \
  {                                                                            \
    const Type a = (i - 18) * 0.25, b = i + 3, nan = (a - a) / (b - b);        \
    double *r = row;                                                           \
    *r++ = a + b * a - b;                                                      \
    *r++ = a / b;                                                              \
    *r++ = -a;                                                                 \
    *r++ = (a < 1) + 2 * (a >= -1) + 4 * !a + 8 * (a && b);                    \
    *r++ = (nan < a) + 2 * (nan >= a) + 4 * (nan != nan) + 8 * (nan == nan);   \
    *r++ = nan ? !(nan > b) : 5;                                               \
    Type x = a;                                                                \
    x++, x *= b, x -= 0.5f, --x, x /= 3;                                       \
    *r++ = x;                                                                  \
    *r++ = 1 / -a;                                                             \
  }

int main(void) {
  VECTORIZE_OVER(i, N);
    INTEGER_OPERATORS(int, signed32[i])
    INTEGER_OPERATORS(unsigned, unsigned32[i])
    INTEGER_OPERATORS(long, signed64[i])
    INTEGER_OPERATORS(unsigned long, unsigned64[i])
    REAL_OPERATORS(float, floats[i])
    REAL_OPERATORS(double, doubles[i])
  END_VECTORIZE;
  PRINT_TABLE(signed32);
  PRINT_TABLE(unsigned32);
  PRINT_TABLE(signed64);
  PRINT_TABLE(unsigned64);
  PRINT_REAL_TABLE(floats);
  PRINT_REAL_TABLE(doubles);
}
