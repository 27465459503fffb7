/* Correctly rounded `/` and `sqrt` on floats. OpenCL lets a device be off by
 * 3 ulp, and the runtime defines the macro for one that may be. Its result is
 * then an estimate, which integers correct. */
#if defined(OFFLOADCC_INEXACT_DIVISION) && !defined(__FAST_RELAXED_MATH__)

/* Not zero, infinite or NaN. Only bits are looked at, since such a device may
 * also take subnormal numbers for zero. */
OFFLOADCC_FUNCTION bool offloadcc_is_ordinary(float x) {
  return (as_uint(x) & 0x7fffffff) - 1 < 0x7f7fffff;
}

/* Keeps all that matters to a result that is zero, infinite or NaN. */
OFFLOADCC_FUNCTION float offloadcc_kind_of(float x) {
  return offloadcc_is_ordinary(x) ? copysign(1.0f, x) : x;
}

/* The 24 bits of an ordinary number, from its leading one on. */
OFFLOADCC_FUNCTION long offloadcc_digits(float x, int *exponent) {
  const uint field = as_uint(x) >> 23 & 0xff;
  uint digits = (as_uint(x) & 0x7fffff) | (field ? 0x800000 : 0);
  for (*exponent = field ? (int)field - 127 : -126; digits < 0x800000;
       --*exponent)
    digits <<= 1;
  return digits;
}

/* Rounds 26 bits, of which the last is set if any after it is. */
OFFLOADCC_FUNCTION uint offloadcc_rounded(uint digits, int exponent) {
  if (exponent > 127)
    return 0x7f800000;
  const int lost = exponent < -151 ? 27 : exponent < -126 ? -124 - exponent : 2;
  const uint below_tie = (1u << (lost - 1)) - 1;
  return ((digits + below_tie + (digits >> lost & 1)) >> lost) +
         (exponent < -126 ? 0 : (uint)(exponent + 126) << 23);
}

OFFLOADCC_FUNCTION float offloadcc_divide(float x, float y) {
  if (!offloadcc_is_ordinary(x) || !offloadcc_is_ordinary(y))
    return offloadcc_kind_of(x) / offloadcc_kind_of(y);
  int upper, lower;
  long above = offloadcc_digits(x, &upper);
  const long below = offloadcc_digits(y, &lower);
  if (above < below)
    above *= 2, upper--;
  long digits = (int)((float)(int)above / (float)(int)below * 0x1p25f);
  long rest = (above << 25) - digits * below;
  for (; rest < 0; rest += below)
    digits--;
  for (; rest >= below; rest -= below)
    digits++;
  return as_float(((as_uint(x) ^ as_uint(y)) & 0x80000000) |
                  offloadcc_rounded(digits | (rest != 0), upper - lower));
}

OFFLOADCC_FUNCTION float offloadcc_sqrt(float x) {
  if (!offloadcc_is_ordinary(x) || as_int(x) < 0)
    return sqrt(offloadcc_kind_of(x));
  int exponent;
  long square = offloadcc_digits(x, &exponent);
  square <<= exponent & 1;
  long digits = (int)sqrt((float)(int)square * 0x1p27f);
  square <<= 27;
  while (digits * digits > square)
    digits--;
  while ((digits + 1) * (digits + 1) <= square)
    digits++;
  return as_float(
      offloadcc_rounded(digits | (digits * digits != square), exponent >> 1));
}

#else
#define offloadcc_divide(x, y) ((x) / (y))
#define offloadcc_sqrt sqrt
#endif
