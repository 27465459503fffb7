/* Replaces 256 flags by the positions of those that are 1, and returns their
 * number. It has no branch that data could mislead. */
static inline int64_t offloadcc_sift(uint8_t *flags) {
  /* For four flags: a byte for each position, and how many there are. */
  static const uint32_t positions[16] = {
      0, 0,     1,     0x100,   2,     0x200,   0x201,   0x20100,
      3, 0x300, 0x301, 0x30100, 0x302, 0x30200, 0x30201, 0x3020100};
  static const uint8_t counts[16] = {0, 1, 1, 2, 1, 2, 2, 3,
                                     1, 2, 2, 3, 2, 3, 3, 4};
  int64_t count = 0;
  for (uint32_t at = 0; at < 256; at += 4) {
    uint32_t word;
    __builtin_memcpy(&word, flags + at, 4);
    const uint32_t bits = word * 0x10204080 >> 28;
    word = positions[bits] + at * 0x1010101;
    __builtin_memcpy(flags + count, &word, 4);
    count += counts[bits];
  }
  return count;
}
