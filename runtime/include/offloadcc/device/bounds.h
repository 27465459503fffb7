/* The arithmetic by which the glue bounds a transfer. What overflows or cannot
 * be known is OFFLOADCC_UNBOUNDED, and so is all that is computed from it. */

#define OFFLOADCC_BOUND(name, fails, result)                                   \
  __attribute__((unused)) static inline int64_t offloadcc_##name(int64_t a,    \
                                                                 int64_t b) {  \
    return a == OFFLOADCC_UNBOUNDED || b == OFFLOADCC_UNBOUNDED || (fails)     \
               ? OFFLOADCC_UNBOUNDED                                           \
               : (result);                                                     \
  }

OFFLOADCC_BOUND(sum, __builtin_add_overflow(a, b, &a), a)
OFFLOADCC_BOUND(product, __builtin_mul_overflow(a, b, &a), a)
OFFLOADCC_BOUND(quotient, a < 0 || b <= 0, a / b)
OFFLOADCC_BOUND(min, 0, a < b ? a : b)
OFFLOADCC_BOUND(max, 0, a < b ? b : a)
/* A bound that holds only if `b` is not negative. */
OFFLOADCC_BOUND(guarded, b < 0, a)
