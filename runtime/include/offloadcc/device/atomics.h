/* atomicAdd on a GPU. What the device lacks is a loop around a
 * compare-and-swap, which starts from a guess so that it needs no plain load.
 */

#define OFFLOADCC_ADD_REAL(name, Space, Real, Bits, swap)                      \
  OFFLOADCC_FUNCTION Real name(Space Real *target, Real amount) {              \
    OFFLOADCC_TRY_NATIVE_ADD(target, amount);                                  \
    Bits seen = 0, old;                                                        \
    do {                                                                       \
      old = seen;                                                              \
      const Real sum = offloadcc_bitcast(Real, Bits, old) + amount;            \
      seen =                                                                   \
          swap((Space Bits *)target, old, offloadcc_bitcast(Bits, Real, sum)); \
    } while (seen != old);                                                     \
    return offloadcc_bitcast(Real, Bits, old);                                 \
  }

/* A small integer is changed within the little-endian word that holds it. */
#define OFFLOADCC_ADD_SMALL(name, Space, Small)                                \
  OFFLOADCC_FUNCTION Small name(Space Small *target, Small amount) {           \
    const uint32_t offset = (uint32_t)((uint64_t)target & 3);                  \
    const uint32_t shift = 8 * offset, mask = (uint32_t)(Small)~0u << shift;   \
    Space uint32_t *word =                                                     \
        (Space uint32_t *)((Space uint8_t *)target - offset);                  \
    uint32_t seen = 0, old;                                                    \
    do {                                                                       \
      old = seen;                                                              \
      const uint32_t sum = old + ((uint32_t)amount << shift);                  \
      seen = offloadcc_swap32(word, old, (old & ~mask) | (sum & mask));        \
    } while (seen != old);                                                     \
    return (Small)(old >> shift);                                              \
  }

#define offloadcc_atomic_add_u32 offloadcc_add32
#define offloadcc_atomic_add_u32_shared offloadcc_add32
#define offloadcc_atomic_add_u64 offloadcc_add64
#define offloadcc_atomic_add_u64_shared offloadcc_add64

/* clang-format off */
OFFLOADCC_ADD_SMALL(offloadcc_atomic_add_u8, OFFLOADCC_OUTER, uint8_t)
OFFLOADCC_ADD_SMALL(offloadcc_atomic_add_u8_shared, OFFLOADCC_SHARED, uint8_t)
OFFLOADCC_ADD_SMALL(offloadcc_atomic_add_u16, OFFLOADCC_OUTER, uint16_t)
OFFLOADCC_ADD_SMALL(offloadcc_atomic_add_u16_shared, OFFLOADCC_SHARED, uint16_t)
OFFLOADCC_ADD_REAL(offloadcc_atomic_add_f32, OFFLOADCC_OUTER, float, uint32_t, offloadcc_swap32)
OFFLOADCC_ADD_REAL(offloadcc_atomic_add_f32_shared, OFFLOADCC_SHARED, float, uint32_t, offloadcc_swap32)
#ifdef OFFLOADCC_ATOMIC_DOUBLE
OFFLOADCC_ADD_REAL(offloadcc_atomic_add_f64, OFFLOADCC_OUTER, double, uint64_t, offloadcc_swap64)
OFFLOADCC_ADD_REAL(offloadcc_atomic_add_f64_shared, OFFLOADCC_SHARED, double, uint64_t, offloadcc_swap64)
#endif
/* clang-format on */
