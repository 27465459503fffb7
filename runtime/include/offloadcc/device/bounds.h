/* The arithmetic that bounds a transfer, or tests a map. What overflows or
 * cannot be known is OFFLOADCC_UNBOUNDED, and so is all that is computed from
 * it. */
#ifndef OFFLOADCC_UNBOUNDED
#define OFFLOADCC_UNBOUNDED (-0x7fffffffffffffffL - 1)
#endif

/* A GPU's compiler need not have the builtins. */
#ifdef offloadcc_high_product
#define OFFLOADCC_SUM_OVERFLOWS(a, b, c)                                       \
  (c = (int64_t)((uint64_t)a + (uint64_t)b), ((a ^ c) & (b ^ c)) < 0)
#define OFFLOADCC_PRODUCT_OVERFLOWS(a, b, c)                                   \
  (c = (int64_t)((uint64_t)a * (uint64_t)b),                                   \
   offloadcc_high_product(a, b) != c >> 63)
#else
#define OFFLOADCC_SUM_OVERFLOWS(a, b, c) __builtin_add_overflow(a, b, &c)
#define OFFLOADCC_PRODUCT_OVERFLOWS(a, b, c) __builtin_mul_overflow(a, b, &c)
#endif

#define OFFLOADCC_BOUND(name, fails, result)                                   \
  OFFLOADCC_FUNCTION int64_t offloadcc_##name(int64_t a, int64_t b) {          \
    __attribute__((unused)) int64_t c;                                         \
    return a == OFFLOADCC_UNBOUNDED || b == OFFLOADCC_UNBOUNDED || (fails)     \
               ? OFFLOADCC_UNBOUNDED                                           \
               : (result);                                                     \
  }

OFFLOADCC_BOUND(sum, OFFLOADCC_SUM_OVERFLOWS(a, b, c), c)
OFFLOADCC_BOUND(product, OFFLOADCC_PRODUCT_OVERFLOWS(a, b, c), c)
OFFLOADCC_BOUND(quotient, a < 0 || b <= 0, a / b)
OFFLOADCC_BOUND(min, 0, a < b ? a : b)
OFFLOADCC_BOUND(max, 0, a < b ? b : a)
/* A bound that holds only if `b` is not negative. */
OFFLOADCC_BOUND(guarded, b < 0, a)

/* A bound, or another in place of one that is unknown or beyond all memory. */
OFFLOADCC_FUNCTION int64_t offloadcc_or_else(int64_t a, int64_t far_away) {
  return ((uint64_t)a + (1UL << 60)) >> 61 ? far_away : a;
}
