/* A device holds x86's `long double` as a 128-bit integer, and only rounds it.
 */
#ifdef __OPENCL_VERSION__
#define OFFLOADCC_F80 ulong2
#define OFFLOADCC_F80_WORDS(bits) digits = bits.x, top = bits.y
#else
#define OFFLOADCC_F80 unsigned __int128
#define OFFLOADCC_F80_WORDS(bits) digits = bits, top = bits >> 64
#endif

/* The least number of type T is 2 to the power of `least`. */
#define OFFLOADCC_F80_TO(name, T, precision, least)                            \
  OFFLOADCC_FUNCTION T offloadcc_f80_to_##name(OFFLOADCC_F80 bits) {           \
    uint64_t OFFLOADCC_F80_WORDS(bits);                                        \
    const int exponent = (int)(top & 0x7fff) - 16446, cut = least - exponent;  \
    T size = (T)ldexp((T)digits, exponent);                                    \
    if ((top & 0x7fff) == 0x7fff) {                                            \
      size = digits << 1 ? OFFLOADCC_NAN : OFFLOADCC_INFINITY;                 \
    } else if (cut > 64 - precision && cut <= 64) {                            \
      /* A subnormal result must not be rounded twice. */                      \
      const uint64_t kept = digits >> (cut - 1) >> 1;                          \
      const uint64_t rest = digits << (64 - cut) | (kept & 1);                 \
      size = (T)ldexp((T)(kept + (rest > (uint64_t)1 << 63)), least);          \
    }                                                                          \
    return top & 0x8000 ? -size : size;                                        \
  }
OFFLOADCC_F80_TO(f32, float, 24, -149)
#if !defined(__OPENCL_VERSION__) || defined(cl_khr_fp64)
OFFLOADCC_F80_TO(f64, double, 53, -1074)
#endif
