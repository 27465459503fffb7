/* A GPU has no instruction that divides integers. So the indices of a nest come
 * from a product with the reciprocal of a length, which the host works out. It
 * is exact for a position below 2^31 (Granlund and Montgomery, 1994). */

/* The factor, and in the high half the shift. */
OFFLOADCC_FUNCTION uint64_t offloadcc_reciprocal(int64_t length) {
  uint64_t shift = 31;
  if (length < 1 || length >> 31)
    return 0;
  while ((int64_t)1 << (shift - 31) < length)
    shift++;
  return shift << 32 | (((uint64_t)1 << shift) / (uint64_t)length + 1);
}

OFFLOADCC_FUNCTION int64_t offloadcc_row(int64_t position, int64_t length,
                                         uint64_t reciprocal) {
  if (position >> 31)
    return position / length;
  return (uint32_t)((uint64_t)(uint32_t)position * (uint32_t)reciprocal >>
                    (uint32_t)(reciprocal >> 32)) &
         0x7fffffff;
}

OFFLOADCC_FUNCTION int64_t offloadcc_column(int64_t position, int64_t length,
                                            uint64_t reciprocal) {
  const int64_t row = offloadcc_row(position, length, reciprocal);
  if (position >> 31)
    return position - row * length;
  return (uint32_t)position - (uint32_t)row * (uint32_t)length;
}
