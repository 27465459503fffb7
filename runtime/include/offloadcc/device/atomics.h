/* Atomic updates, which give the old value. `how` is a constant, so a call
 * folds to one instruction, or to a loop around a compare-and-swap. That starts
 * from a guess, which is zero unless the target allows a plain load. */
enum {
  OFFLOADCC_ADD,
  OFFLOADCC_MUL,
  OFFLOADCC_AND,
  OFFLOADCC_OR,
  OFFLOADCC_XOR,
  OFFLOADCC_ALL,
  OFFLOADCC_ANY,
  OFFLOADCC_MIN,
  OFFLOADCC_MAX,
  OFFLOADCC_EXCHANGE,
  OFFLOADCC_LOAD,
  OFFLOADCC_COMPARE_EXCHANGE,
  /* With MIN and MAX: an old NaN stays, and a new one replaces the old value.
   */
  OFFLOADCC_KEEPS_NAN = 16,
  OFFLOADCC_TAKES_NAN = 32
};

/* On a CPU */
#ifndef OFFLOADCC_NATIVE32
#define OFFLOADCC_ON_CPU
#define OFFLOADCC_FENCE __atomic_thread_fence(__ATOMIC_SEQ_CST)
#define OFFLOADCC_OUTER
#define OFFLOADCC_SHARED
#define OFFLOADCC_LONG long
#define offloadcc_swap32 __sync_val_compare_and_swap
#define offloadcc_swap64 __sync_val_compare_and_swap
#define OFFLOADCC_ATOMIC_DOUBLE
#define OFFLOADCC_NATIVE32 OFFLOADCC_TRY(ADD, __sync_fetch_and_add, bits)
#define OFFLOADCC_NATIVE64 OFFLOADCC_NATIVE32
#define OFFLOADCC_NATIVE_REAL
#endif

#ifndef OFFLOADCC_GUESS
#define OFFLOADCC_GUESS(bits) 0
#endif

#define OFFLOADCC_TRY(How, native, pointer)                                    \
  if (how == OFFLOADCC_##How)                                                  \
    return native(pointer, value);
#define OFFLOADCC_TRY_ALL(Add, And, Or, Xor, Min, Max)                         \
  OFFLOADCC_TRY(ADD, Add, bits)                                                \
  OFFLOADCC_TRY(AND, And, bits)                                                \
  OFFLOADCC_TRY(OR, Or, bits)                                                  \
  OFFLOADCC_TRY(XOR, Xor, bits)                                                \
  OFFLOADCC_TRY(MIN, Min, own)                                                 \
  OFFLOADCC_TRY(MAX, Max, own)

/* Integers wrap around, as `Wide` does. */
#define OFFLOADCC_COMBINE(type, T, Wide, OTHERS)                               \
  OFFLOADCC_FUNCTION T offloadcc_combine_##type(T old, T value, int how) {     \
    const bool larger = (how & 15) == OFFLOADCC_MAX;                           \
    switch (how) {                                                             \
    case OFFLOADCC_ADD:                                                        \
      return (T)((Wide)old + (Wide)value);                                     \
    case OFFLOADCC_MUL:                                                        \
      return (T)((Wide)old * (Wide)value);                                     \
    case OFFLOADCC_EXCHANGE:                                                   \
      return value;                                                            \
    case OFFLOADCC_ALL:                                                        \
      return (T)(old != 0 && value != 0);                                      \
    case OFFLOADCC_ANY:                                                        \
      return (T)(old != 0 || value != 0);                                      \
    }                                                                          \
    OTHERS                                                                     \
    return (larger ? value > old : value < old) ? value : old;                 \
  }
#define OFFLOADCC_BITWISE                                                      \
  if (how == OFFLOADCC_AND)                                                    \
    return old & value;                                                        \
  if (how == OFFLOADCC_OR)                                                     \
    return old | value;                                                        \
  if (how == OFFLOADCC_XOR)                                                    \
    return old ^ value;
#define OFFLOADCC_NANS                                                         \
  if (old != old)                                                              \
    return how & OFFLOADCC_KEEPS_NAN ? old : value;                            \
  if (how & OFFLOADCC_TAKES_NAN)                                               \
    return (larger ? old > value : old < value) ? old : value;

/* Replaces the word `old` at `bits` by `next`, unless that changes nothing. */
#define OFFLOADCC_SWAP(Bits, swap, next)                                       \
  Bits old = OFFLOADCC_GUESS(bits), seen, wanted = next;                       \
  while ((seen = swap(bits, old, wanted)) != old) {                            \
    old = seen;                                                                \
    wanted = next;                                                             \
    if (wanted == old)                                                         \
      break;                                                                   \
  }

/* A small integer is changed within the little-endian word that holds it. */
#define OFFLOADCC_SMALL(name, Space, T, combine, Unsigned)                     \
  OFFLOADCC_FUNCTION T name(Space T *target, T value, int how) {               \
    const uint32_t offset = (uint32_t)((uint64_t)target & 3);                  \
    const uint32_t shift = 8 * offset,                                         \
                   mask = (uint32_t)(Unsigned)~0u << shift;                    \
    Space uint32_t *bits = (Space uint32_t *)((Space char *)target - offset);  \
    OFFLOADCC_SWAP(                                                            \
        uint32_t, offloadcc_swap32,                                            \
        (old & ~mask) |                                                        \
            ((uint32_t)combine((T)((old & mask) >> shift), value, how)         \
                 << shift &                                                    \
             mask))                                                            \
    return (T)((old & mask) >> shift);                                         \
  }

#define OFFLOADCC_WHOLE(name, Space, T, combine, size, Own, Bits, NATIVE)      \
  OFFLOADCC_FUNCTION T name(Space T *target, T value, int how) {               \
    Space Bits *bits = (Space Bits *)target;                                   \
    __attribute__((unused)) Space Own *own = (Space Own *)target;              \
    NATIVE                                                                     \
    OFFLOADCC_SWAP(                                                            \
        Bits, offloadcc_swap##size,                                            \
        offloadcc_bitcast(                                                     \
            Bits, T, combine(offloadcc_bitcast(T, Bits, old), value, how)))    \
    return offloadcc_bitcast(T, Bits, old);                                    \
  }

#define OFFLOADCC_NARROW(type, T, Unsigned)                                    \
  OFFLOADCC_COMBINE(type, T, uint32_t, OFFLOADCC_BITWISE)                      \
  OFFLOADCC_SMALL(offloadcc_atomic_##type, OFFLOADCC_OUTER, T,                 \
                  offloadcc_combine_##type, Unsigned)                          \
  OFFLOADCC_SMALL(offloadcc_atomic_##type##_shared, OFFLOADCC_SHARED, T,       \
                  offloadcc_combine_##type, Unsigned)

/* `Own` and `Bits` are what the device calls T and its unsigned word. */
#define OFFLOADCC_WIDE(type, T, Wide, OTHERS, size, Own, Bits, NATIVE)         \
  OFFLOADCC_COMBINE(type, T, Wide, OFFLOADCC_##OTHERS)                         \
  OFFLOADCC_WHOLE(offloadcc_atomic_##type, OFFLOADCC_OUTER, T,                 \
                  offloadcc_combine_##type, size, Own, Bits,                   \
                  OFFLOADCC_##NATIVE)                                          \
  OFFLOADCC_WHOLE(offloadcc_atomic_##type##_shared, OFFLOADCC_SHARED, T,       \
                  offloadcc_combine_##type, size, Own, Bits,                   \
                  OFFLOADCC_##NATIVE)

/* clang-format off */
OFFLOADCC_NARROW(i8, int8_t, uint8_t)
OFFLOADCC_NARROW(u8, uint8_t, uint8_t)
OFFLOADCC_NARROW(i16, int16_t, uint16_t)
OFFLOADCC_NARROW(u16, uint16_t, uint16_t)
OFFLOADCC_WIDE(i32, int32_t, uint32_t, BITWISE, 32, int32_t, uint32_t, NATIVE32)
OFFLOADCC_WIDE(u32, uint32_t, uint32_t, BITWISE, 32, uint32_t, uint32_t, NATIVE32)
OFFLOADCC_WIDE(f32, float, float, NANS, 32, float, uint32_t, NATIVE_REAL)
#ifdef offloadcc_swap64
OFFLOADCC_WIDE(i64, int64_t, uint64_t, BITWISE, 64, OFFLOADCC_LONG, unsigned OFFLOADCC_LONG, NATIVE64)
OFFLOADCC_WIDE(u64, uint64_t, uint64_t, BITWISE, 64, unsigned OFFLOADCC_LONG, unsigned OFFLOADCC_LONG, NATIVE64)
#endif
#ifdef OFFLOADCC_ATOMIC_DOUBLE
OFFLOADCC_WIDE(f64, double, double, NANS, 64, double, uint64_t, NATIVE_REAL)
#endif
/* clang-format on */
#define offloadcc_atomic_bool(target, value, how)                              \
  offloadcc_atomic_u8((OFFLOADCC_OUTER uint8_t *)(target), value, how)
#define offloadcc_atomic_bool_shared(target, value, how)                       \
  offloadcc_atomic_u8_shared((OFFLOADCC_SHARED uint8_t *)(target), value, how)
