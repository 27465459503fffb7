/* The atomics of C and C++, which give the old value. They build on atomics.h.
 * An `order` of zero is relaxed, and any other is sequentially consistent. */
#ifndef OFFLOADCC_FENCE
#define OFFLOADCC_FENCE
#endif
#ifndef OFFLOADCC_READ
#define OFFLOADCC_READ(Bits, size, bits)                                       \
  offloadcc_swap##size(bits, (Bits)0, (Bits)0)
#endif

OFFLOADCC_FUNCTION void offloadcc_fence(int order) {
  if (order) {
    OFFLOADCC_FENCE;
  }
}

#ifdef OFFLOADCC_ON_CPU

#define OFFLOADCC_FETCH(T, How, operation)                                     \
  if (how == OFFLOADCC_##How && (T)0.5 == 0)                                   \
    old = __atomic_fetch_##operation(bits, given, __ATOMIC_SEQ_CST);           \
  else
#define OFFLOADCC_ORDERED_IN(suffix, Space, type, T, size, Own, Bits, word)    \
  OFFLOADCC_FUNCTION T offloadcc_ordered_##type##suffix(                       \
      T *target, T value, int order, T expected, int how) {                    \
    Own *bits = (Own *)target;                                                 \
    Own given = offloadcc_bitcast(Own, T, value),                              \
        old = offloadcc_bitcast(Own, T, expected);                             \
    (void)order;                                                               \
    OFFLOADCC_FETCH(T, ADD, add)                                               \
    OFFLOADCC_FETCH(T, AND, and)                                               \
    OFFLOADCC_FETCH(T, OR, or)                                                 \
    OFFLOADCC_FETCH(T, XOR, xor)                                               \
    if (how == OFFLOADCC_EXCHANGE)                                             \
      old = __atomic_exchange_n(bits, given, __ATOMIC_SEQ_CST);                \
    else if (how == OFFLOADCC_COMPARE_EXCHANGE)                                \
      old = __sync_val_compare_and_swap(bits, old, given);                     \
    else                                                                       \
      for (old = __atomic_load_n(bits, __ATOMIC_SEQ_CST);                      \
           how != OFFLOADCC_LOAD;) {                                           \
        const T next = offloadcc_combine_##type(                               \
            offloadcc_bitcast(T, Own, old), value, how);                       \
        given = offloadcc_bitcast(Own, T, next);                               \
        if (given == old ||                                                    \
            __atomic_compare_exchange_n(bits, &old, given, 1,                  \
                                        __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST))   \
          break;                                                               \
      }                                                                        \
    return offloadcc_bitcast(T, Own, old);                                     \
  }

#else

/* `Own` has T's size, and lies within the little-endian word `Bits`. A swap of
 * that word is tried again only if a neighbour has changed. */
#define OFFLOADCC_ORDERED_IN(suffix, Space, type, T, size, Own, Bits, word)    \
  OFFLOADCC_FUNCTION T offloadcc_ordered_##type##suffix(                       \
      Space T *target, T value, int order, T expected, int how) {              \
    const int shift = size < word ? 8 * (int)((uint64_t)target & 3) : 0;       \
    Space Bits *bits = (Space Bits *)((Space char *)target - shift / 8);       \
    const Bits mask = (Bits)(Own) ~(Bits)0 << shift;                           \
    const Own given = offloadcc_bitcast(Own, T, value);                        \
    Bits seen = 0, old;                                                        \
    offloadcc_fence(order);                                                    \
    if (how == OFFLOADCC_LOAD)                                                 \
      seen = OFFLOADCC_READ(Bits, word, bits);                                 \
    else if (how == OFFLOADCC_EXCHANGE)                                        \
      seen = (Bits)offloadcc_atomic_u##size##suffix((Space Own *)target,       \
                                                    given, how)                \
             << shift;                                                         \
    else if (how == OFFLOADCC_COMPARE_EXCHANGE)                                \
      do {                                                                     \
        old = (seen & ~mask) | (Bits)offloadcc_bitcast(Own, T, expected)       \
                                   << shift;                                   \
        seen = offloadcc_swap##word(bits, old,                                 \
                                    (old & ~mask) | (Bits)given << shift);     \
      } while (seen != old && !((seen ^ old) & mask));                         \
    else                                                                       \
      seen = (Bits)offloadcc_bitcast(                                          \
                 Own, T, offloadcc_atomic_##type##suffix(target, value, how))  \
             << shift;                                                         \
    offloadcc_fence(order);                                                    \
    return offloadcc_bitcast(T, Own, (Own)(seen >> shift));                    \
  }

#endif

#define OFFLOADCC_ORDERED(type, T, size, word)                                 \
  OFFLOADCC_ORDERED_IN(, OFFLOADCC_OUTER, type, T, size, uint##size##_t,       \
                       uint##word##_t, word)                                   \
  OFFLOADCC_ORDERED_IN(_shared, OFFLOADCC_SHARED, type, T, size,               \
                       uint##size##_t, uint##word##_t, word)

OFFLOADCC_ORDERED(i8, int8_t, 8, 32)
OFFLOADCC_ORDERED(u8, uint8_t, 8, 32)
OFFLOADCC_ORDERED(i16, int16_t, 16, 32)
OFFLOADCC_ORDERED(u16, uint16_t, 16, 32)
OFFLOADCC_ORDERED(i32, int32_t, 32, 32)
OFFLOADCC_ORDERED(u32, uint32_t, 32, 32)
OFFLOADCC_ORDERED(f32, float, 32, 32)
#ifdef offloadcc_swap64
OFFLOADCC_ORDERED(i64, int64_t, 64, 64)
OFFLOADCC_ORDERED(u64, uint64_t, 64, 64)
#endif
#ifdef OFFLOADCC_ATOMIC_DOUBLE
OFFLOADCC_ORDERED(f64, double, 64, 64)
#endif
