/* The bits of the double that equals a float, for a device without doubles. */
OFFLOADCC_FUNCTION ulong offloadcc_as_wide_bits(float value) {
  const uint bits = as_uint(value);
  const ulong sign = (ulong)(bits >> 31) << 63;
  int exponent = bits >> 23 & 0xff;
  ulong fraction = bits & 0x7fffff;
  if (exponent == 0xff)
    return sign | 0x7ffUL << 52 | fraction << 29;
  if (exponent == 0) {
    if (fraction == 0)
      return sign;
    for (exponent = 1; !(fraction & 0x800000); exponent--)
      fraction <<= 1;
  }
  return sign | (ulong)(exponent + 1023 - 127) << 52 |
         (fraction & 0x7fffff) << 29;
}
