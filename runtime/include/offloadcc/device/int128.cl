/* A 128-bit integer is a `ulong2`, whose `x` is the low word. */
#define OFFLOADCC_128(result, name, ...)                                       \
  OFFLOADCC_FUNCTION result offloadcc_##name(__VA_ARGS__)

/* What does not depend on the sign, or only through `lt`. */
#define OFFLOADCC_128_OPERATORS(T, High)                                       \
  OFFLOADCC_128(ulong2, T##_of_bits, ulong2 a) { return a; }                   \
  OFFLOADCC_128(ulong2, T##_of_u64, ulong a) { return (ulong2)(a, 0); }        \
  OFFLOADCC_128(ulong2, T##_of_i64, long a) {                                  \
    return (ulong2)((ulong)a, (ulong)(a >> 63));                               \
  }                                                                            \
  OFFLOADCC_128(ulong, T##_to_u64, ulong2 a) { return a.x; }                   \
  OFFLOADCC_128(ulong2, T##_and, ulong2 a, ulong2 b) { return a & b; }         \
  OFFLOADCC_128(ulong2, T##_or, ulong2 a, ulong2 b) { return a | b; }          \
  OFFLOADCC_128(ulong2, T##_xor, ulong2 a, ulong2 b) { return a ^ b; }         \
  OFFLOADCC_128(ulong2, T##_complement, ulong2 a) { return ~a; }               \
  OFFLOADCC_128(ulong2, T##_add, ulong2 a, ulong2 b) {                         \
    return (ulong2)(a.x + b.x, a.y + b.y + (a.x + b.x < a.x));                 \
  }                                                                            \
  OFFLOADCC_128(ulong2, T##_sub, ulong2 a, ulong2 b) {                         \
    return (ulong2)(a.x - b.x, a.y - b.y - (a.x < b.x));                       \
  }                                                                            \
  OFFLOADCC_128(ulong2, T##_negate, ulong2 a) {                                \
    return (ulong2)(-a.x, -a.y - (a.x != 0));                                  \
  }                                                                            \
  OFFLOADCC_128(ulong2, T##_mul, ulong2 a, ulong2 b) {                         \
    return (ulong2)(a.x * b.x, mul_hi(a.x, b.x) + a.x * b.y + a.y * b.x);      \
  }                                                                            \
  /* OpenCL takes the count of a shift modulo 64. */                           \
  OFFLOADCC_128(ulong2, T##_shl, ulong2 a, ulong2 n) {                         \
    return n.x & 64 ? (ulong2)(0, a.x << n.x)                                  \
                    : (ulong2)(a.x << n.x, a.y << n.x | a.x >> 1 >> ~n.x);     \
  }                                                                            \
  OFFLOADCC_128(ulong2, T##_shr, ulong2 a, ulong2 n) {                         \
    const ulong high = (High)a.y >> n.x, sign = (High)a.y >> 63 >> 1;          \
    return n.x & 64 ? (ulong2)(high, sign)                                     \
                    : (ulong2)(a.x >> n.x | a.y << 1 << ~n.x, high);           \
  }                                                                            \
  OFFLOADCC_128(bool, T##_eq, ulong2 a, ulong2 b) {                            \
    return a.x == b.x && a.y == b.y;                                           \
  }                                                                            \
  OFFLOADCC_128(bool, T##_ne, ulong2 a, ulong2 b) {                            \
    return !offloadcc_##T##_eq(a, b);                                          \
  }                                                                            \
  OFFLOADCC_128(bool, T##_lt, ulong2 a, ulong2 b) {                            \
    return a.y == b.y ? a.x < b.x : (High)a.y < (High)b.y;                     \
  }                                                                            \
  OFFLOADCC_128(bool, T##_gt, ulong2 a, ulong2 b) {                            \
    return offloadcc_##T##_lt(b, a);                                           \
  }                                                                            \
  OFFLOADCC_128(bool, T##_le, ulong2 a, ulong2 b) {                            \
    return !offloadcc_##T##_lt(b, a);                                          \
  }                                                                            \
  OFFLOADCC_128(bool, T##_ge, ulong2 a, ulong2 b) {                            \
    return !offloadcc_##T##_lt(a, b);                                          \
  }
OFFLOADCC_128_OPERATORS(u128, ulong)
OFFLOADCC_128_OPERATORS(i128, long)

OFFLOADCC_128(int, u128_width, ulong2 a) {
  return (int)(a.y ? 128 - clz(a.y) : 64 - clz(a.x));
}

/* The quotient, one bit at a time, and what is left in `*a`. */
OFFLOADCC_128(ulong2, u128_divide, ulong2 *a, ulong2 b) {
  const ulong2 one = (ulong2)(1, 0);
  ulong2 quotient = 0;
  if (((*a).y | b.y) == 0) {
    quotient.x = (*a).x / b.x;
    (*a).x -= quotient.x * b.x;
    return quotient;
  }
  for (int bit = offloadcc_u128_width(*a) - offloadcc_u128_width(b); bit >= 0;
       bit--) {
    const ulong2 part = offloadcc_u128_shl(b, (ulong2)((ulong)bit, 0));
    quotient = offloadcc_u128_shl(quotient, one);
    if (offloadcc_u128_ge(*a, part)) {
      *a = offloadcc_u128_sub(*a, part);
      quotient |= one;
    }
  }
  return quotient;
}
OFFLOADCC_128(ulong2, u128_div, ulong2 a, ulong2 b) {
  return offloadcc_u128_divide(&a, b);
}
OFFLOADCC_128(ulong2, u128_rem, ulong2 a, ulong2 b) {
  offloadcc_u128_divide(&a, b);
  return a;
}

/* Negates `a` if `sign` is negative. */
OFFLOADCC_128(ulong2, i128_signed, ulong2 a, ulong2 sign) {
  return (long)sign.y < 0 ? offloadcc_i128_negate(a) : a;
}
OFFLOADCC_128(ulong2, i128_abs, ulong2 a) { return offloadcc_i128_signed(a, a); }
OFFLOADCC_128(ulong2, i128_div, ulong2 a, ulong2 b) {
  return offloadcc_i128_signed(
      offloadcc_u128_div(offloadcc_i128_abs(a), offloadcc_i128_abs(b)), a ^ b);
}
OFFLOADCC_128(ulong2, i128_rem, ulong2 a, ulong2 b) {
  return offloadcc_i128_signed(
      offloadcc_u128_rem(offloadcc_i128_abs(a), offloadcc_i128_abs(b)), a);
}

#define OFFLOADCC_128_REALS(T, name)                                           \
  /* The lowest bit stands for all that are cut, so this rounds only once. */  \
  OFFLOADCC_128(T, u128_to_##name, ulong2 a) {                                 \
    const ulong2 cut = (ulong2)(64 - clz(a.y), 0);                             \
    const ulong2 top = offloadcc_u128_shr(a, cut);                             \
    const bool inexact = offloadcc_u128_ne(offloadcc_u128_shl(top, cut), a);   \
    return ldexp((T)(top.x | inexact), (int)cut.x);                            \
  }                                                                            \
  OFFLOADCC_128(T, i128_to_##name, ulong2 a) {                                 \
    const T size = offloadcc_u128_to_##name(offloadcc_i128_abs(a));            \
    return (long)a.y < 0 ? -size : size;                                       \
  }                                                                            \
  OFFLOADCC_128(ulong2, u128_of_##name, T x) {                                 \
    const T high = trunc(x * 0x1p-64f);                                        \
    return (ulong2)((ulong)(x - high * 0x1p64f), (ulong)high);                 \
  }                                                                            \
  OFFLOADCC_128(ulong2, i128_of_##name, T x) {                                 \
    const ulong2 size = offloadcc_u128_of_##name(fabs(x));                     \
    return x < 0 ? offloadcc_i128_negate(size) : size;                         \
  }
OFFLOADCC_128_REALS(float, f32)
#ifdef cl_khr_fp64
OFFLOADCC_128_REALS(double, f64)
#endif
