/* The C library for device code. A call to `f` that is reached from the device
 * goes to `__offloadcc_f`, which is duplicated like any other function. */

#define __offloadcc_define static __inline__ __attribute__((unused))
/* A reduction may use it as its operator. */
#define __offloadcc_product                                                    \
  __offloadcc_define __attribute__((annotate("offloadcc.multiplies_complex")))
/* Under exact math a CPU calls the host's function instead, which
 * device/exact_complex.h must list. */
#define __offloadcc_approximate                                                \
  __offloadcc_define __attribute__((annotate("offloadcc.approximates_"         \
                                             "complex")))
typedef __SIZE_TYPE__ __offloadcc_size;
typedef unsigned char __offloadcc_byte;

/* Memory and strings */

__offloadcc_define void *__offloadcc_memcpy(void *to, const void *from,
                                            __offloadcc_size size) {
  __offloadcc_size k;
  for (k = 0; k < size; k++)
    ((__offloadcc_byte *)to)[k] = ((const __offloadcc_byte *)from)[k];
  return to;
}

__offloadcc_define void *__offloadcc_memmove(void *to, const void *from,
                                             __offloadcc_size size) {
  __offloadcc_size k;
  if (to <= from)
    return __offloadcc_memcpy(to, from, size);
  for (k = 0; k < size; k++)
    ((__offloadcc_byte *)to)[size - 1 - k] =
        ((const __offloadcc_byte *)from)[size - 1 - k];
  return to;
}

__offloadcc_define void *__offloadcc_memset(void *to, int value,
                                            __offloadcc_size size) {
  __offloadcc_size k;
  for (k = 0; k < size; k++)
    ((__offloadcc_byte *)to)[k] = (__offloadcc_byte)value;
  return to;
}

__offloadcc_define int __offloadcc_memcmp(const __offloadcc_byte *a,
                                          const __offloadcc_byte *b,
                                          __offloadcc_size size) {
  __offloadcc_size k;
  for (k = 0; k < size; k++)
    if (a[k] != b[k])
      return a[k] - b[k];
  return 0;
}

__offloadcc_define const void *__offloadcc_memchr(const __offloadcc_byte *in,
                                                  int value,
                                                  __offloadcc_size size) {
  __offloadcc_size k;
  for (k = 0; k < size; k++)
    if (in[k] == (__offloadcc_byte)value)
      return in + k;
  return 0;
}

__offloadcc_define __offloadcc_size __offloadcc_strlen(const char *text) {
  __offloadcc_size k = 0;
  while (text[k])
    k++;
  return k;
}

__offloadcc_define int __offloadcc_strncmp(const __offloadcc_byte *a,
                                           const __offloadcc_byte *b,
                                           __offloadcc_size size) {
  __offloadcc_size k;
  for (k = 0; k < size; k++)
    if (a[k] != b[k] || !a[k])
      return a[k] - b[k];
  return 0;
}

__offloadcc_define int __offloadcc_strcmp(const __offloadcc_byte *a,
                                          const __offloadcc_byte *b) {
  return __offloadcc_strncmp(a, b, (__offloadcc_size)-1);
}

__offloadcc_define void *__offloadcc_strcpy(char *to, const char *from) {
  return __offloadcc_memcpy(to, from, __offloadcc_strlen(from) + 1);
}

__offloadcc_define const void *__offloadcc_strchr(const char *text, int value) {
  return __offloadcc_memchr((const __offloadcc_byte *)text, value,
                            __offloadcc_strlen(text) + 1);
}

__offloadcc_define __offloadcc_size __offloadcc_strnlen(const char *text,
                                                        __offloadcc_size size) {
  __offloadcc_size k = 0;
  while (k < size && text[k])
    k++;
  return k;
}

__offloadcc_define char *__offloadcc_mempcpy(char *to, const void *from,
                                             __offloadcc_size size) {
  __offloadcc_memcpy(to, from, size);
  return to + size;
}

__offloadcc_define char *__offloadcc_memccpy(char *to, const char *from,
                                             int last, __offloadcc_size size) {
  __offloadcc_size k;
  for (k = 0; k < size; k++)
    if ((to[k] = from[k]) == (char)last)
      return to + k + 1;
  return 0;
}

__offloadcc_define char *__offloadcc_stpcpy(char *to, const char *from) {
  return __offloadcc_mempcpy(to, from, __offloadcc_strlen(from) + 1) - 1;
}

__offloadcc_define char *__offloadcc_stpncpy(char *to, const char *from,
                                             __offloadcc_size size) {
  const __offloadcc_size length = __offloadcc_strnlen(from, size);
  __offloadcc_memset(__offloadcc_mempcpy(to, from, length), 0, size - length);
  return to + length;
}

__offloadcc_define char *__offloadcc_strncpy(char *to, const char *from,
                                             __offloadcc_size size) {
  __offloadcc_stpncpy(to, from, size);
  return to;
}

__offloadcc_define char *__offloadcc_strncat(char *to, const char *from,
                                             __offloadcc_size size) {
  *__offloadcc_mempcpy(to + __offloadcc_strlen(to), from,
                       __offloadcc_strnlen(from, size)) = 0;
  return to;
}

__offloadcc_define char *__offloadcc_strcat(char *to, const char *from) {
  return __offloadcc_strncat(to, from, (__offloadcc_size)-1);
}

__offloadcc_define const char *__offloadcc_memrchr(const char *in, int value,
                                                   __offloadcc_size size) {
  for (; size != 0; size--)
    if (in[size - 1] == (char)value)
      return in + size - 1;
  return 0;
}

__offloadcc_define const char *__offloadcc_strrchr(const char *text,
                                                   int value) {
  return __offloadcc_memrchr(text, value, __offloadcc_strlen(text) + 1);
}

__offloadcc_define const void *
__offloadcc_memmem(const __offloadcc_byte *in, __offloadcc_size size,
                   const __offloadcc_byte *wanted, __offloadcc_size length) {
  __offloadcc_size k;
  for (k = 0; k + length <= size; k++)
    if (__offloadcc_memcmp(in + k, wanted, length) == 0)
      return in + k;
  return 0;
}

__offloadcc_define const void *__offloadcc_strstr(const char *text,
                                                  const char *wanted) {
  return __offloadcc_memmem(
      (const __offloadcc_byte *)text, __offloadcc_strlen(text),
      (const __offloadcc_byte *)wanted, __offloadcc_strlen(wanted));
}

/* How many characters at the start are in the set, or are not. */
__offloadcc_define __offloadcc_size __offloadcc_leading(const char *text,
                                                        const char *set,
                                                        int are_in) {
  __offloadcc_size k, at;
  for (k = 0; text[k]; k++) {
    for (at = 0; set[at] && set[at] != text[k];)
      at++;
    if ((set[at] != 0) != are_in)
      break;
  }
  return k;
}

__offloadcc_define __offloadcc_size __offloadcc_strspn(const char *text,
                                                       const char *set) {
  return __offloadcc_leading(text, set, 1);
}

__offloadcc_define __offloadcc_size __offloadcc_strcspn(const char *text,
                                                        const char *set) {
  return __offloadcc_leading(text, set, 0);
}

__offloadcc_define const char *__offloadcc_strpbrk(const char *text,
                                                   const char *set) {
  text += __offloadcc_strcspn(text, set);
  return *text ? text : 0;
}

__offloadcc_define char *__offloadcc_strsep(char **rest, const char *set) {
  char *const token = *rest, *end;
  if (!token)
    return 0;
  end = token + __offloadcc_strcspn(token, set);
  *rest = *end ? end + 1 : 0;
  if (*end)
    *end = 0;
  return token;
}

__offloadcc_define char *__offloadcc_strtok_r(char *text, const char *set,
                                              char **rest) {
  char *token = text ? text : *rest;
  token += __offloadcc_strspn(token, set);
  *rest = token + __offloadcc_strcspn(token, set);
  if (**rest)
    *(*rest)++ = 0;
  return *token ? token : 0;
}

/* Integers */

#define __offloadcc_integers(T, prefix, suffix)                                \
  __offloadcc_define T __offloadcc_##prefix##abs(T x) {                        \
    return x < 0 ? -x : x;                                                     \
  }                                                                            \
  __offloadcc_define int __offloadcc_popcount##suffix(unsigned T x) {          \
    const unsigned T ones = (unsigned T) - 1;                                  \
    x -= x >> 1 & ones / 3;                                                    \
    x = (x & ones / 5) + (x >> 2 & ones / 5);                                  \
    x = (x + (x >> 4)) & ones / 17;                                            \
    return (int)(x * (ones / 255) >> (8 * sizeof x - 8));                      \
  }                                                                            \
  __offloadcc_define int __offloadcc_parity##suffix(unsigned T x) {            \
    return __offloadcc_popcount##suffix(x) & 1;                                \
  }                                                                            \
  __offloadcc_define int __offloadcc_ctz##suffix(unsigned T x) {               \
    return __offloadcc_popcount##suffix(~x & (x - 1));                         \
  }                                                                            \
  __offloadcc_define int __offloadcc_ffs##suffix(unsigned T x) {               \
    return x ? __offloadcc_ctz##suffix(x) + 1 : 0;                             \
  }                                                                            \
  __offloadcc_define int __offloadcc_clz##suffix(unsigned T x) {               \
    unsigned shift;                                                            \
    for (shift = 1; shift < 8 * sizeof x; shift *= 2)                          \
      x |= x >> shift;                                                         \
    return __offloadcc_popcount##suffix(~x);                                   \
  }

/* clang-format off */
__offloadcc_integers(int, , )
__offloadcc_integers(long, l, l)
__offloadcc_integers(long long, ll, ll)

__offloadcc_define unsigned short __offloadcc_bswap16(unsigned short x) {
  return (unsigned short)(x << 8 | x >> 8);
}
/* clang-format on */

__offloadcc_define unsigned __offloadcc_bswap32(unsigned x) {
  return x << 24 | (x & 0xff00) << 8 | (x >> 8 & 0xff00) | x >> 24;
}

__offloadcc_define __UINT64_TYPE__ __offloadcc_bswap64(__UINT64_TYPE__ x) {
  return (__UINT64_TYPE__)__offloadcc_bswap32((unsigned)x) << 32 |
         __offloadcc_bswap32((unsigned)(x >> 32));
}

/* Floating point: what targets lack, or have under other rules */

#define __offloadcc_reals(T, f)                                                \
  __offloadcc_define long __offloadcc_lrint##f(T x) {                          \
    return (long)__builtin_rint##f(x);                                         \
  }                                                                            \
  __offloadcc_define long __offloadcc_llrint##f(T x) {                         \
    return (long)__builtin_rint##f(x);                                         \
  }                                                                            \
  __offloadcc_define long __offloadcc_lround##f(T x) {                         \
    return (long)__builtin_round##f(x);                                        \
  }                                                                            \
  __offloadcc_define long __offloadcc_llround##f(T x) {                        \
    return (long)__builtin_round##f(x);                                        \
  }                                                                            \
  __offloadcc_define T __offloadcc_scalbn##f(T x, int exponent) {              \
    return __builtin_ldexp##f(x, exponent);                                    \
  }                                                                            \
  __offloadcc_define T __offloadcc_frexp##f(T x, int *exponent) {              \
    const int found =                                                          \
        x != 0 && __builtin_isfinite(x) ? __builtin_ilogb##f(x) + 1 : 0;       \
    *exponent = found;                                                         \
    return __builtin_ldexp##f(x, -found);                                      \
  }                                                                            \
  __offloadcc_define T __offloadcc_modf##f(T x, T *whole) {                    \
    *whole = __builtin_trunc##f(x);                                            \
    return __builtin_copysign##f(__builtin_isinf(x) ? 0 : x - *whole, x);      \
  }                                                                            \
  __offloadcc_define void __offloadcc_sincos##f(T x, T *sine, T *cosine) {     \
    *sine = __builtin_sin##f(x);                                               \
    *cosine = __builtin_cos##f(x);                                             \
  }                                                                            \
  __offloadcc_define T __offloadcc_remquo##f(T x, T y, int *quotient) {        \
    const T rest = __builtin_remainder##f(x, y);                               \
    const T low = __builtin_fmod##f(x, 8 * y);                                 \
    *quotient = (int)__builtin_rint##f(low / y - rest / y);                    \
    return rest;                                                               \
  }

/* The bits of x86's control register that say whether subnormal results, and
 * subnormal operands, count as zero. Any device can find that out by trying. */
__offloadcc_define unsigned __offloadcc_flushing_bits(void) {
  const volatile float least = __FLT_MIN__, below = __FLT_MIN__ / 2;
  const float half = least / 2;
  unsigned bits;
  __builtin_memcpy(&bits, &half, sizeof bits);
  return (bits == 0 ? 0x8000 : 0) | (below == 0 ? 0x40 : 0);
}

/* Complex numbers */

/* `exp` is finite up to `limit`, and `largest` is the largest number. */
#define __offloadcc_complexes(T, f, limit, largest)                            \
  __offloadcc_define T __offloadcc_creal##f(_Complex T z) {                    \
    return __real__ z;                                                         \
  }                                                                            \
  __offloadcc_define T __offloadcc_cimag##f(_Complex T z) {                    \
    return __imag__ z;                                                         \
  }                                                                            \
  __offloadcc_define _Complex T __offloadcc_conj##f(_Complex T z) {            \
    return ~z;                                                                 \
  }                                                                            \
  __offloadcc_define T __offloadcc_cabs##f(_Complex T z) {                     \
    return __builtin_hypot##f(__real__ z, __imag__ z);                         \
  }                                                                            \
  __offloadcc_define T __offloadcc_carg##f(_Complex T z) {                     \
    return __builtin_atan2##f(__imag__ z, __real__ z);                         \
  }                                                                            \
  /* A part of a factor, with which an infinite product is computed anew. */   \
  __offloadcc_define T __offloadcc_tame##f(T part, T other) {                  \
    if (__builtin_isinf(part) || __builtin_isinf(other))                       \
      return __builtin_copysign##f(__builtin_isinf(part) ? 1 : 0, part);       \
    return __builtin_isnan(part) ? 0 : part;                                   \
  }                                                                            \
  __offloadcc_product _Complex T __offloadcc_cmul##f(_Complex T x,             \
                                                     _Complex T y) {           \
    T a = __real__ x, b = __imag__ x, c = __real__ y, d = __imag__ y;          \
    /* Clang fuses none of these. */                                           \
    const T ac = a * c, bd = b * d, ad = a * d, bc = b * c;                    \
    T re = ac - bd, im = ad + bc;                                              \
    /* Lanes would evaluate all of one long condition. */                      \
    if (__builtin_isnan(re) && __builtin_isnan(im))                            \
      if (__builtin_isinf(a) || __builtin_isinf(b) || __builtin_isinf(c) ||    \
          __builtin_isinf(d)) {                                                \
        a = __offloadcc_tame##f(__real__ x, __imag__ x);                       \
        b = __offloadcc_tame##f(__imag__ x, __real__ x);                       \
        c = __offloadcc_tame##f(__real__ y, __imag__ y);                       \
        d = __offloadcc_tame##f(__imag__ y, __real__ y);                       \
        re = __builtin_inf##f() * (a * c - b * d);                             \
        im = __builtin_inf##f() * (a * d + b * c);                             \
      }                                                                        \
    return __builtin_complex(re, im);                                          \
  }                                                                            \
  /* What keeps the sum of a number's parts finite. */                         \
  __offloadcc_define T __offloadcc_shrinking##f(_Complex T z) {                \
    return __builtin_fabs##f(__real__ z) + __builtin_fabs##f(__imag__ z) >     \
                   largest / 2                                                 \
               ? 0.25f                                                         \
               : 1;                                                            \
  }                                                                            \
  /* Smith's method, which avoids needless overflow. */                        \
  __offloadcc_approximate _Complex T __offloadcc_cdiv##f(_Complex T x,         \
                                                         _Complex T y) {       \
    const T above = __offloadcc_shrinking##f(x),                               \
            below = __offloadcc_shrinking##f(y);                               \
    T a = __real__ x * above, b = __imag__ x * above;                          \
    T c = __real__ y * below, d = __imag__ y * below;                          \
    T ratio, scale, re, im;                                                    \
    if (__builtin_fabs##f(c) < __builtin_fabs##f(d)) {                         \
      ratio = c / d, scale = c * ratio + d;                                    \
      re = (a * ratio + b) / scale, im = (b * ratio - a) / scale;              \
    } else {                                                                   \
      ratio = d / c, scale = d * ratio + c;                                    \
      re = (b * ratio + a) / scale, im = (b - a * ratio) / scale;              \
    }                                                                          \
    scale = above == below ? 1 : above < below ? 4 : 0.25f;                    \
    if (!__builtin_isnan(re) || !__builtin_isnan(im))                          \
      return __builtin_complex(re * scale, im * scale);                        \
    if (c == 0 && d == 0)                                                      \
      return __builtin_complex(a / c, b / c);                                  \
    if (__builtin_isfinite(c) && __builtin_isfinite(d)) {                      \
      a = __offloadcc_tame##f(__real__ x, __imag__ x);                         \
      b = __offloadcc_tame##f(__imag__ x, __real__ x);                         \
      scale = __builtin_isinf(__real__ x) || __builtin_isinf(__imag__ x)       \
                  ? __builtin_inf##f()                                         \
                  : re;                                                        \
    } else {                                                                   \
      c = __offloadcc_tame##f(__real__ y, __imag__ y);                         \
      d = __offloadcc_tame##f(__imag__ y, __real__ y);                         \
      scale =                                                                  \
          __builtin_isinf(__real__ y) || __builtin_isinf(__imag__ y) ? 0 : re; \
    }                                                                          \
    return __builtin_complex(scale * (a * c + b * d),                          \
                             scale * (b * c - a * d));                         \
  }                                                                            \
  /* A product that is zero if `factor` is, even if `size` has overflowed. */  \
  __offloadcc_define T __offloadcc_times##f(T size, T factor) {                \
    return (factor == 0 ? __builtin_copysign##f(1, size) : size) * factor;     \
  }                                                                            \
  /* Past the limit, the length is applied in two steps. */                    \
  __offloadcc_approximate _Complex T __offloadcc_cexp##f(_Complex T z) {       \
    const T x = __real__ z, length = __builtin_exp##f(x > limit ? x / 2 : x);  \
    const T re = __offloadcc_times##f(length, __builtin_cos##f(__imag__ z));   \
    const T im = __offloadcc_times##f(length, __builtin_sin##f(__imag__ z));   \
    const T again = x > limit ? length : 1;                                    \
    return __builtin_complex(__offloadcc_times##f(again, re),                  \
                             __offloadcc_times##f(again, im));                 \
  }                                                                            \
  __offloadcc_approximate _Complex T __offloadcc_clog##f(_Complex T z) {       \
    const T a = __builtin_fabs##f(__real__ z),                                 \
            b = __builtin_fabs##f(__imag__ z);                                 \
    const T large = a < b ? b : a, small = a < b ? a : b;                      \
    const T ratio = small == 0 ? 0 : small / large;                            \
    T real = __builtin_inf##f();                                               \
    if (large > 0.5f && large < 2)                                             \
      real =                                                                   \
          __builtin_log1p##f((large - 1) * (large + 1) + small * small) / 2;   \
    else if (a != real && b != real)                                           \
      real = __builtin_log##f(large) + __builtin_log1p##f(ratio * ratio) / 2;  \
    return __builtin_complex(real, __offloadcc_carg##f(z));                    \
  }                                                                            \
  __offloadcc_approximate _Complex T __offloadcc_cpow##f(_Complex T x,         \
                                                         _Complex T y) {       \
    return x == 0 ? (_Complex T)(y == 0)                                       \
                  : __offloadcc_cexp##f(y * __offloadcc_clog##f(x));           \
  }                                                                            \
  /* Scaled, so that neither the largest nor subnormal numbers lose bits. */   \
  __offloadcc_approximate _Complex T __offloadcc_csqrt##f(_Complex T z) {      \
    const T a = __builtin_fabs##f(__real__ z),                                 \
            b = __builtin_fabs##f(__imag__ z);                                 \
    const T scale = a + b < 1 ? 0x1p64f : 0.25f;                               \
    const T large =                                                            \
        __builtin_sqrt##f(                                                     \
            (a * scale + __builtin_hypot##f(a * scale, b * scale)) / 2) *      \
        (a + b < 1 ? 0x1p-32f : 2);                                            \
    const T small = large == 0 ? 0 : b / large / 2;                            \
    if (__builtin_isinf(b))                                                    \
      return __builtin_complex(b, __imag__ z);                                 \
    return __builtin_complex(                                                  \
        __real__ z < 0 ? small : large,                                        \
        __builtin_copysign##f(__real__ z < 0 ? large : small, __imag__ z));    \
  }                                                                            \
  /* The parts are sinh(x) * a and cosh(x) * b. */                             \
  __offloadcc_define _Complex T __offloadcc_hyperbolic##f(T x, T a, T b) {     \
    const T size = __builtin_fabs##f(x), near = size > limit ? x / 2 : x;      \
    const T even = __builtin_cosh##f(near),                                    \
            again = size > limit ? 2 * even : 1;                               \
    a = __offloadcc_times##f(__builtin_sinh##f(near), a);                      \
    b = __offloadcc_times##f(even, b);                                         \
    return __builtin_complex(__offloadcc_times##f(again, a),                   \
                             __offloadcc_times##f(again, b));                  \
  }                                                                            \
  __offloadcc_approximate _Complex T __offloadcc_csinh##f(_Complex T z) {      \
    return __offloadcc_hyperbolic##f(__real__ z, __builtin_cos##f(__imag__ z), \
                                     __builtin_sin##f(__imag__ z));            \
  }                                                                            \
  __offloadcc_approximate _Complex T __offloadcc_ccosh##f(_Complex T z) {      \
    z = __offloadcc_hyperbolic##f(__real__ z, __builtin_sin##f(__imag__ z),    \
                                  __builtin_cos##f(__imag__ z));               \
    return __builtin_complex(__imag__ z, __real__ z);                          \
  }                                                                            \
  __offloadcc_approximate _Complex T __offloadcc_csin##f(_Complex T z) {       \
    z = __offloadcc_csinh##f(__builtin_complex(-__imag__ z, __real__ z));      \
    return __builtin_complex(__imag__ z, -__real__ z);                         \
  }                                                                            \
  __offloadcc_approximate _Complex T __offloadcc_ccos##f(_Complex T z) {       \
    return __offloadcc_ccosh##f(__builtin_complex(-__imag__ z, __real__ z));   \
  }                                                                            \
  /* Kahan's form. Far from the axis the real part is 1 to the last bit. */    \
  __offloadcc_approximate _Complex T __offloadcc_ctanh##f(_Complex T z) {      \
    const T x = __real__ z, t = __builtin_tan##f(__imag__ z), b = 1 + t * t;   \
    const T s = __builtin_sinh##f(x), scale = 1 + b * s * s;                   \
    if (__builtin_isinf(x) || (__builtin_fabs##f(x) > 25 && t == t))           \
      return __builtin_complex(                                                \
          __builtin_copysign##f(1, x),                                         \
          __offloadcc_times##f(4 * t / b,                                      \
                               __builtin_exp##f(-2 * __builtin_fabs##f(x))));  \
    return __builtin_complex(x == 0 ? x                                        \
                                    : b * __builtin_cosh##f(x) * s / scale,    \
                             t == 0 ? t : t / scale);                          \
  }                                                                            \
  __offloadcc_approximate _Complex T __offloadcc_ctan##f(_Complex T z) {       \
    z = __offloadcc_ctanh##f(__builtin_complex(-__imag__ z, __real__ z));      \
    return __builtin_complex(__imag__ z, -__real__ z);                         \
  }                                                                            \
  __offloadcc_define _Complex T __offloadcc_cproj##f(_Complex T z) {           \
    return __builtin_isinf(__real__ z) || __builtin_isinf(__imag__ z)          \
               ? __builtin_complex(__builtin_inf##f(),                         \
                                   __builtin_copysign##f(0, __imag__ z))       \
               : z;                                                            \
  }                                                                            \
  /* Whether the 1 in the inverse functions is lost beside it. */              \
  __offloadcc_define int __offloadcc_is_far##f(_Complex T z) {                 \
    return __builtin_fabs##f(__real__ z) > 0x1p40f ||                          \
           __builtin_fabs##f(__imag__ z) > 0x1p40f;                            \
  }                                                                            \
  /* The real part is that of the arc sine, or else of the arc cosine. The     \
   * imaginary part is that of the arc sine. These are Kahan's forms. */       \
  __offloadcc_define _Complex T __offloadcc_arc##f(_Complex T z, int sine) {   \
    const T x = __real__ z, y = __imag__ z;                                    \
    _Complex T a, b;                                                           \
    T re, im;                                                                  \
    if (__offloadcc_is_far##f(z)) {                                            \
      re = sine ? __builtin_atan2##f(x, __builtin_fabs##f(y))                  \
                : __builtin_atan2##f(__builtin_fabs##f(y), x);                 \
      im = __real__ __offloadcc_clog##f(z) + __builtin_log##f(2);              \
    } else {                                                                   \
      a = __offloadcc_csqrt##f(__builtin_complex(1 - x, -y));                  \
      b = __offloadcc_csqrt##f(__builtin_complex(1 + x, y));                   \
      re = x == 0 ? (sine ? x : __builtin_acos##f(0))                          \
           : sine ? __builtin_atan2##f(x, __real__ a * __real__ b -            \
                                              __imag__ a * __imag__ b)         \
                  : 2 * __builtin_atan2##f(__real__ a, __real__ b);            \
      im = __builtin_asinh##f(__real__ a * __imag__ b -                        \
                              __imag__ a * __real__ b);                        \
    }                                                                          \
    return __builtin_complex(re, __builtin_copysign##f(im, y));                \
  }                                                                            \
  __offloadcc_approximate _Complex T __offloadcc_casin##f(_Complex T z) {      \
    return __offloadcc_arc##f(z, 1);                                           \
  }                                                                            \
  __offloadcc_approximate _Complex T __offloadcc_cacos##f(_Complex T z) {      \
    return ~__offloadcc_arc##f(z, 0);                                          \
  }                                                                            \
  __offloadcc_approximate _Complex T __offloadcc_casinh##f(_Complex T z) {     \
    z = __offloadcc_arc##f(__builtin_complex(__imag__ z, __real__ z), 1);      \
    return __builtin_complex(__imag__ z, __real__ z);                          \
  }                                                                            \
  __offloadcc_approximate _Complex T __offloadcc_cacosh##f(_Complex T z) {     \
    const _Complex T w = __offloadcc_arc##f(z, 0);                             \
    return __builtin_complex(__builtin_fabs##f(__imag__ w),                    \
                             __builtin_copysign##f(__real__ w, __imag__ z));   \
  }                                                                            \
  __offloadcc_approximate _Complex T __offloadcc_catanh##f(_Complex T z) {     \
    const T x = __builtin_fabs##f(__real__ z), y = __imag__ z;                 \
    const T size = __builtin_hypot##f(x / 2, y / 2);                           \
    T re, im;                                                                  \
    if (__offloadcc_is_far##f(z)) {                                            \
      re = x == 0 || __builtin_isinf(size) ? 0 : x / 4 / size / size;          \
      im = y != y || (x != x && !__builtin_isinf(y))                           \
               ? x + y                                                         \
               : __builtin_copysign##f(__builtin_acos##f(0), y);               \
    } else {                                                                   \
      re = x == 0 ? 0                                                          \
           : x == 1 && __builtin_fabs##f(y) < 0x1p-40f                         \
               ? (__builtin_log##f(2) -                                        \
                  __builtin_log##f(__builtin_fabs##f(y))) /                    \
                     2                                                         \
               : __builtin_log1p##f(4 * x / ((1 - x) * (1 - x) + y * y)) / 4;  \
      im = __builtin_atan2##f(2 * y, (1 - x) * (1 + x) - y * y) / 2;           \
    }                                                                          \
    return __builtin_complex(__builtin_copysign##f(re, __real__ z), im);       \
  }                                                                            \
  __offloadcc_approximate _Complex T __offloadcc_catan##f(_Complex T z) {      \
    z = __offloadcc_catanh##f(__builtin_complex(__imag__ z, __real__ z));      \
    return __builtin_complex(__imag__ z, __real__ z);                          \
  }

/* clang-format off */
__offloadcc_reals(float, f)
__offloadcc_reals(double, )
__offloadcc_reals(long double, l)
__offloadcc_complexes(float, f, 88, __FLT_MAX__)
__offloadcc_complexes(double, , 709, __DBL_MAX__)
__offloadcc_complexes(long double, l, 11356, __LDBL_MAX__)
    /* clang-format on */
