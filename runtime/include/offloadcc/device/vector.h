/* Operations on vectors that C has no operator for. A vector may span several
 * registers. A mask is a vector of signed integers whose lanes are 0 or -1. No
 * masked operation touches the memory of an inactive lane. Clang gets its own
 * builtins; any other compiler gets loops over the lanes. */

#if defined(__AVX512F__)
#define OFFLOADCC_REGISTER 64
#elif defined(__AVX__)
#define OFFLOADCC_REGISTER 32
#else
#define OFFLOADCC_REGISTER 16
#endif

#if defined(__has_builtin)
#if __has_builtin(__builtin_masked_load)
#define OFFLOADCC_CLANG_VECTORS
#endif
#endif

#ifdef OFFLOADCC_CLANG_VECTORS
#define OFFLOADCC_VECTOR(Lane, count)                                          \
  Lane __attribute__((ext_vector_type(count)))
#define OFFLOADCC_UNROLL _Pragma("clang loop unroll(full)")
#else
#define OFFLOADCC_VECTOR(Lane, count)                                          \
  Lane __attribute__((vector_size((count) * sizeof(Lane))))
#define OFFLOADCC_UNROLL
#endif

/* For functions around these macros. Clang compiles them faster if this is just
 * `inline`, with -mllvm -inlinehint-threshold=100000. */
#ifndef OFFLOADCC_INLINED_LATE
#define OFFLOADCC_INLINED_LATE inline __attribute__((always_inline))
#endif

#define OFFLOADCC_LANE(v) __typeof__((v)[0])
#define OFFLOADCC_LANES(v) ((int)(sizeof(v) / sizeof((v)[0])))
#define OFFLOADCC_EACH(v)                                                      \
  OFFLOADCC_UNROLL for (int k_ = 0; k_ < OFFLOADCC_LANES(v); k_++)

/* Building vectors */

#define offloadcc_splat(V, x) ((OFFLOADCC_LANE((V){0}))(x) - (V){0})

#define offloadcc_ramp(V, first, stride)                                       \
  ({                                                                           \
    V steps_ = {0};                                                            \
    OFFLOADCC_EACH(steps_) steps_[k_] = k_ * (stride);                         \
    offloadcc_splat(V, first) + steps_;                                        \
  })

/* Clang otherwise spills registers across the edges of cache lines. */
#define offloadcc_align_stack()                                                \
  ({                                                                           \
    char aligned_ __attribute__((aligned(OFFLOADCC_REGISTER)));                \
    __asm__ volatile("" : "=m"(aligned_));                                     \
  })

/* As many lanes of another type. */
#define OFFLOADCC_LIKE(Lane, v) OFFLOADCC_VECTOR(Lane, OFFLOADCC_LANES(v))

/* Declares a view of a vector as its registers. `spare` fills the lanes that a
 * short one leaves. */
#define OFFLOADCC_REGISTERS(name, v, bytes, spare)                             \
  union {                                                                      \
    OFFLOADCC_LANE(v)                                                          \
    __attribute__((                                                            \
        vector_size(bytes))) part[(sizeof(v) + (bytes) - 1) / (bytes)];        \
    __typeof__((v) + (v)) whole;                                               \
  } name = {{(__typeof__(name.part[0])){0} + (spare)}};                        \
  name.whole = (v)

/* Masks */

#ifdef OFFLOADCC_CLANG_VECTORS

#define OFFLOADCC_BOOLS(mask)                                                  \
  ({                                                                           \
    const __auto_type signs_ = (mask) < 0;                                     \
    typedef OFFLOADCC_VECTOR(_Bool, OFFLOADCC_LANES(signs_)) Bools_;           \
    __builtin_convertvector(signs_, Bools_);                                   \
  })
#define offloadcc_blend(mask, ifSet, ifClear)                                  \
  ({                                                                           \
    __auto_type set_ = (ifSet);                                                \
    __auto_type clear_ = (ifClear);                                            \
    OFFLOADCC_BOOLS(mask) ? set_ : clear_;                                     \
  })
#define offloadcc_any(mask)                                                    \
  ({                                                                           \
    __auto_type tested_ = (mask);                                              \
    OFFLOADCC_REGISTERS(any_, tested_, OFFLOADCC_REGISTER, 0);                 \
    OFFLOADCC_EACH(any_.part) any_.part[0] |= any_.part[k_];                   \
    __builtin_reduce_or(OFFLOADCC_BOOLS(any_.part[0]));                        \
  })

#else

#define offloadcc_blend(mask, ifSet, ifClear)                                  \
  ({                                                                           \
    __auto_type set_ = (ifSet);                                                \
    typedef __typeof__(set_ < set_) Bits_;                                     \
    const Bits_ pick_ = __builtin_convertvector(mask, Bits_) < 0;              \
    (__typeof__(set_))(((Bits_)set_ & pick_) | ((Bits_)(ifClear) & ~pick_));   \
  })

#define offloadcc_any(mask)                                                    \
  ({                                                                           \
    const __auto_type lanes_ = (mask);                                         \
    int64_t found_ = 0;                                                        \
    OFFLOADCC_EACH(lanes_) found_ |= lanes_[k_];                               \
    found_ != 0;                                                               \
  })

#endif

#define offloadcc_all(mask) (!offloadcc_any(~(mask)))

#ifdef OFFLOADCC_CLANG_VECTORS
#define offloadcc_least(v) __builtin_reduce_min(v)
#else
#define offloadcc_least(v)                                                     \
  ({                                                                           \
    __auto_type all_ = (v);                                                    \
    OFFLOADCC_EACH(all_) all_[0] = all_[k_] < all_[0] ? all_[k_] : all_[0];    \
    all_[0];                                                                   \
  })
#endif

/* Hides where a mask came from. LLVM would otherwise keep one bit for each
 * lane, and spend shuffles on packing and unpacking them in every block. */
#if defined(OFFLOADCC_CLANG_VECTORS) && defined(__x86_64__) &&                 \
    !defined(__AVX512F__)
#define offloadcc_mask(condition)                                              \
  ({                                                                           \
    __auto_type given_ = (condition);                                          \
    OFFLOADCC_REGISTERS(hidden_, given_, OFFLOADCC_REGISTER, 0);               \
    OFFLOADCC_EACH(hidden_.part) __asm__("" : "+x"(hidden_.part[k_]));         \
    hidden_.whole;                                                             \
  })
#else
#define offloadcc_mask(condition) (condition)
#endif

#define offloadcc_first_lanes(V, count)                                        \
  offloadcc_mask((V)(offloadcc_ramp(V, 0, 1) < offloadcc_splat(V, count)))

/* Integer operations for which few CPUs have vector instructions */

#ifdef OFFLOADCC_CLANG_VECTORS

/* The bits of 2^52, in whose fraction a smaller integer lies as it is. */
#define OFFLOADCC_TWO_52 0x4330000000000000UL
#define OFFLOADCC_AS_REAL(v)                                                   \
  (sizeof(v)[0] == 8                                                           \
       ? (Real_)(__builtin_convertvector(v, Word_) | OFFLOADCC_TWO_52) -       \
             0x1p52                                                            \
       : __builtin_convertvector(v, Real_))

/* Below 2^48, rounding cannot carry `(a + 0.5) / d` past a whole number, in any
 * mode, even if it is done with a reciprocal. */
#define offloadcc_lane_quotient(dividend, divisor, shared)                     \
  ({                                                                           \
    _Pragma("clang fp reassociate(off)") const __auto_type a_ = (dividend);    \
    const __typeof__(a_) d_ = (divisor);                                       \
    typedef __typeof__(a_ + a_) Whole_;                                        \
    typedef OFFLOADCC_LIKE(double, a_) Real_;                                  \
    typedef OFFLOADCC_LIKE(uint64_t, a_) Word_;                                \
    const int wide_ = sizeof a_[0] == 8;                                       \
    Whole_ q_;                                                                 \
    if (offloadcc_likely(!offloadcc_any(                                       \
            wide_ ? (a_ | (d_ - 1)) >> 48 * wide_ != 0 : d_ == 0))) {          \
      const Real_ x_ = OFFLOADCC_AS_REAL(a_), y_ = OFFLOADCC_AS_REAL(d_);      \
      const Real_ past_ = x_ + __builtin_elementwise_copysign(                 \
                                   (Real_)0.5, wide_ ? (Real_)1 : x_);         \
      const Real_ r_ = (shared) ? past_ * (1 / y_[0]) : past_ / y_;            \
      const Real_ near_ = r_ + 0x1p52;                                         \
      q_ = wide_ ? __builtin_convertvector((Word_)near_ - OFFLOADCC_TWO_52 +   \
                                               (Word_)(near_ - 0x1p52 > r_),   \
                                           Whole_)                             \
                 : __builtin_convertvector(r_, Whole_);                        \
    } else {                                                                   \
      q_ = a_ / d_;                                                            \
    }                                                                          \
    q_;                                                                        \
  })

#else
#define offloadcc_lane_quotient(dividend, divisor, shared)                     \
  ((dividend) / (divisor))
#endif

#define offloadcc_lane_remainder(dividend, divisor, shared)                    \
  ({                                                                           \
    __auto_type of_ = (dividend);                                              \
    __auto_type by_ = (divisor);                                               \
    of_ - offloadcc_lane_quotient(of_, by_, shared) * by_;                     \
  })

#if defined(__x86_64__) && !defined(__AVX512DQ__)

/* Only 32-bit integers convert in one instruction, and most values fit one. */
#define OFFLOADCC_THROUGH_INT(V, value, misfits)                               \
  ({                                                                           \
    const __auto_type x_ = (value);                                            \
    typedef OFFLOADCC_LIKE(int, x_) Int_;                                      \
    offloadcc_any(misfits)                                                     \
        ? __builtin_convertvector(x_, V)                                       \
        : __builtin_convertvector(__builtin_convertvector(x_, Int_), V);       \
  })
#define offloadcc_to_wide_integer(V, value)                                    \
  OFFLOADCC_THROUGH_INT(V, value, ~(x_ * x_ < 0x1p60f))
#define offloadcc_from_wide_integer(V, value)                                  \
  ({                                                                           \
    const __auto_type n_ = (value);                                            \
    typedef OFFLOADCC_LIKE(uint64_t, n_) Word_;                                \
    const int signed_ = (OFFLOADCC_LANE(n_)) - 1 < 0;                          \
    sizeof(V) == sizeof n_ && !signed_ ? __builtin_convertvector(n_, V) : ({   \
      OFFLOADCC_THROUGH_INT(                                                   \
          V, n_,                                                               \
          ((Word_)x_ + (signed_ ? 1UL << 31 : 0)) >> (31 + signed_) != 0);     \
    });                                                                        \
  })

#else

#define offloadcc_to_wide_integer(V, value) __builtin_convertvector(value, V)
#define offloadcc_from_wide_integer(V, value) __builtin_convertvector(value, V)

#endif

/* Memory: lanes side by side, a fixed number of bytes apart, at subscripts of
 * one array, or anywhere */

/* One lane, with no promise about its alignment or what else its bytes are. */
#define OFFLOADCC_AT(v, address)                                               \
  (((struct __attribute__((packed, may_alias)) {                               \
     OFFLOADCC_LANE(v) lane;                                                   \
   } *)(address))                                                              \
       ->lane)

#define offloadcc_load(V, pointer)                                             \
  (((const struct __attribute__((packed, may_alias)) { V lanes; } *)(pointer)) \
       ->lanes)

#define offloadcc_store(pointer, value)                                        \
  ({                                                                           \
    __auto_type stored_ = (value);                                             \
    ((struct __attribute__((packed, may_alias)) {                              \
      __typeof__(stored_) lanes;                                               \
    } *)(pointer))                                                             \
        ->lanes = stored_;                                                     \
  })

#if defined(OFFLOADCC_CLANG_VECTORS) && defined(__x86_64__)

/* A store that goes past the caches need not read its line first. It needs the
 * alignment that malloc gives, and a fence before other threads may look. */
#define offloadcc_stream(pointer, streams, value)                              \
  ({                                                                           \
    __auto_type far_ = (value);                                                \
    OFFLOADCC_REGISTERS(pieces_, far_, 16, 0);                                 \
    __typeof__(pieces_.part[0]) *to_ = (void *)(pointer);                      \
    if ((streams) && (uint64_t)(pointer) % 16 == 0) {                          \
      OFFLOADCC_EACH(pieces_.part)                                             \
      __builtin_nontemporal_store(pieces_.part[k_], to_ + k_);                 \
    } else {                                                                   \
      offloadcc_store(pointer, far_);                                          \
    }                                                                          \
  })
#define offloadcc_end_streams(streams)                                         \
  ((streams) ? __builtin_ia32_sfence() : (void)0)

#else

#define offloadcc_stream(pointer, streams, value)                              \
  offloadcc_store(pointer, value)
#define offloadcc_end_streams(streams) ((void)0)

#endif

/* Lanes are loaded one by one, since the gather instructions of many CPUs are
 * slower than that. */
#define OFFLOADCC_LOAD_LANES(V, base, address)                                 \
  ({                                                                           \
    const __auto_type base_ = (base);                                          \
    V loaded_;                                                                 \
    OFFLOADCC_EACH(loaded_) loaded_[k_] = OFFLOADCC_AT(loaded_, address);      \
    loaded_;                                                                   \
  })

#define offloadcc_load_strided(V, pointer, stride)                             \
  OFFLOADCC_LOAD_LANES(V, (const char *)(pointer), base_ + k_ * (stride))
#define offloadcc_load_indexed(V, pointer, size, subscripts)                   \
  ({                                                                           \
    const __auto_type at_ = (subscripts);                                      \
    OFFLOADCC_LOAD_LANES(V, (const char *)(pointer),                           \
                         base_ + (int64_t)at_[k_] * (size));                   \
  })
#define offloadcc_load_scattered(V, addresses)                                 \
  OFFLOADCC_LOAD_LANES(V, addresses, base_[k_])

/* An inactive lane reads zeros instead, which takes no branch. */
#define OFFLOADCC_OR_NOTHING(addresses, mask)                                  \
  ({                                                                           \
    __auto_type wanted_ = (addresses);                                         \
    offloadcc_blend(mask, wanted_,                                             \
                    offloadcc_splat(__typeof__(wanted_), offloadcc_nothing));  \
  })
static const uint64_t offloadcc_nothing[2] __attribute__((unused)) = {0};
#define OFFLOADCC_ADDRESSES(V, pointer, size, subscripts)                      \
  ({                                                                           \
    typedef OFFLOADCC_LIKE(uint64_t, (V){0}) Words_;                           \
    __builtin_convertvector(subscripts, Words_) * (size) +                     \
        (uint64_t)(pointer);                                                   \
  })

#define offloadcc_load_scattered_masked(V, addresses, mask)                    \
  offloadcc_load_scattered(V, OFFLOADCC_OR_NOTHING(addresses, mask))
#define offloadcc_load_strided_masked(V, pointer, stride, mask)                \
  ({                                                                           \
    typedef OFFLOADCC_LIKE(uint64_t, (V){0}) Words_;                           \
    offloadcc_load_scattered_masked(                                           \
        V, offloadcc_ramp(Words_, pointer, stride), mask);                     \
  })
#define offloadcc_load_indexed_masked(V, pointer, size, subscripts, mask)      \
  offloadcc_load_scattered_masked(                                             \
      V, OFFLOADCC_ADDRESSES(V, pointer, size, subscripts), mask)

/* For subscripts that are likely to lie within one register's reach of the
 * first, as clamped ones do. */
#if defined(OFFLOADCC_CLANG_VECTORS) && defined(__AVX2__)
#define OFFLOADCC_LOAD_NEAR(V, pointer, size, subscripts, all_active,          \
                            otherwise)                                         \
  ({                                                                           \
    const __auto_type given_ = (subscripts);                                   \
    const char *const array_ = (const char *)(pointer);                        \
    const int last_ = OFFLOADCC_LANES(given_) - 1;                             \
    typedef OFFLOADCC_LIKE(int, given_) Steps_;                                \
    const uint64_t reach_ = (uint64_t)given_[last_] - (uint64_t)given_[0];     \
    (all_active) && reach_ <= (uint64_t)last_ &&                               \
            !offloadcc_any((given_ < given_[0]) | (given_ > given_[last_]))    \
        ? __builtin_shufflevector(                                             \
              offloadcc_load_masked(                                           \
                  V, array_ + (int64_t)given_[0] * (size),                     \
                  offloadcc_first_lanes(Steps_, reach_ + 1)),                  \
              __builtin_convertvector(given_ - given_[0], Steps_))             \
        : (otherwise);                                                         \
  })
#define offloadcc_load_near(V, pointer, size, subscripts)                      \
  OFFLOADCC_LOAD_NEAR(V, pointer, size, subscripts, 1,                         \
                      offloadcc_load_indexed(V, array_, size, given_))
#define offloadcc_load_near_masked(V, pointer, size, subscripts, mask)         \
  OFFLOADCC_LOAD_NEAR(                                                         \
      V, pointer, size, subscripts, offloadcc_all(mask),                       \
      offloadcc_load_indexed_masked(V, array_, size, given_, mask))
#else
#define offloadcc_load_near offloadcc_load_indexed
#define offloadcc_load_near_masked offloadcc_load_indexed_masked
#endif

#define OFFLOADCC_STORE_LANES(base, address, mask, value)                      \
  ({                                                                           \
    __auto_type lanes_ = (value);                                              \
    const __auto_type base_ = (base);                                          \
    const __auto_type active_ = (mask);                                        \
    OFFLOADCC_EACH(lanes_)                                                     \
    if (active_[k_])                                                           \
      OFFLOADCC_AT(lanes_, address) = lanes_[k_];                              \
  })

#define OFFLOADCC_ALL_LANES                                                    \
  "................................................................"

#define offloadcc_store_strided_masked(pointer, stride, mask, value)           \
  OFFLOADCC_STORE_LANES((char *)(pointer), base_ + k_ * (stride), mask, value)
#define offloadcc_store_strided(pointer, stride, value)                        \
  offloadcc_store_strided_masked(pointer, stride, OFFLOADCC_ALL_LANES, value)
#define offloadcc_store_indexed_masked(pointer, size, subscripts, mask, value) \
  ({                                                                           \
    const __auto_type at_ = (subscripts);                                      \
    OFFLOADCC_STORE_LANES((char *)(pointer),                                   \
                          base_ + (int64_t)at_[k_] * (size), mask, value);     \
  })
#define offloadcc_store_indexed(pointer, size, subscripts, value)              \
  offloadcc_store_indexed_masked(pointer, size, subscripts,                    \
                                 OFFLOADCC_ALL_LANES, value)
#define offloadcc_store_scattered_masked(addresses, mask, value)               \
  OFFLOADCC_STORE_LANES(addresses, base_[k_], mask, value)
#define offloadcc_store_scattered(addresses, value)                            \
  offloadcc_store_scattered_masked(addresses, OFFLOADCC_ALL_LANES, value)

/* Lanes that lie `step` elements apart, for a step of up to six. `n` is the
 * number of lanes. */

#define OFFLOADCC_LIST_4(F, k, ...)                                            \
  F(k, __VA_ARGS__), F(k + 1, __VA_ARGS__), F(k + 2, __VA_ARGS__),             \
      F(k + 3, __VA_ARGS__)
#define OFFLOADCC_LIST_8(F, k, ...)                                            \
  OFFLOADCC_LIST_4(F, k, __VA_ARGS__), OFFLOADCC_LIST_4(F, k + 4, __VA_ARGS__)
#define OFFLOADCC_LIST_16(F, k, ...)                                           \
  OFFLOADCC_LIST_8(F, k, __VA_ARGS__), OFFLOADCC_LIST_8(F, k + 8, __VA_ARGS__)
#define OFFLOADCC_LIST_32(F, k, ...)                                           \
  OFFLOADCC_LIST_16(F, k, __VA_ARGS__),                                        \
      OFFLOADCC_LIST_16(F, k + 16, __VA_ARGS__)
#define OFFLOADCC_LIST_64(F, k, ...)                                           \
  OFFLOADCC_LIST_32(F, k, __VA_ARGS__),                                        \
      OFFLOADCC_LIST_32(F, k + 32, __VA_ARGS__)
#define OFFLOADCC_SHUFFLE(a, b, n, F, ...)                                     \
  __builtin_shufflevector(a, b,                                                \
                          OFFLOADCC_LIST_##n(OFFLOADCC_##F, 0, __VA_ARGS__))

#define OFFLOADCC_BACKWARDS(k, n) (n) - 1 - (k)
#define offloadcc_reversed(n, v)                                               \
  ({                                                                           \
    __auto_type forwards_ = (v);                                               \
    OFFLOADCC_SHUFFLE(forwards_, forwards_, n, BACKWARDS, n);                  \
  })

#ifdef OFFLOADCC_CLANG_VECTORS

/* Element `which` of each lane. The last `spare` elements of the last lane may
 * not exist, so the second half is loaded that much earlier. */
#define OFFLOADCC_EVERY(k, n, step, which, spare)                              \
  (k) * (step) + (which) + ((k) >= (n) / 2) * (spare)
#define offloadcc_load_every(V, n, step, which, spare, pointer)                \
  ({                                                                           \
    typedef OFFLOADCC_FEW((V){0}, (n) / 2 * (step)) Half_;                     \
    const OFFLOADCC_LANE((V){0}) *first_ = (const void *)(pointer);            \
    OFFLOADCC_SHUFFLE(                                                         \
        offloadcc_load(Half_, first_),                                         \
        offloadcc_load(Half_, first_ + (n) / 2 * (step) - (spare)), n, EVERY,  \
        n, step, which, spare);                                                \
  })

#else
#define offloadcc_load_every(V, n, step, which, spare, pointer)                \
  offloadcc_load_strided(V, (const char *)(pointer) + (which) * sizeof(V) / n, \
                         (step) * sizeof(V) / n)
#endif

/* Stores the first `step` of six vectors, lane after lane. */
#define OFFLOADCC_FROM(k, first) (k) + (first)
#define OFFLOADCC_JOIN(n, a, b)                                                \
  __builtin_shufflevector(a, b, OFFLOADCC_LIST_##n(OFFLOADCC_FROM, 0, 0),      \
                          OFFLOADCC_LIST_##n(OFFLOADCC_FROM, 0, n))
#define OFFLOADCC_WOVEN(k, n, step, piece)                                     \
  ((piece) * (n) + (k)) % (step) * (n) + ((piece) * (n) + (k)) / (step) % (n)
#define OFFLOADCC_STORE_PIECE(n, step, piece)                                  \
  if ((piece) < (step))                                                        \
  offloadcc_store(first_ + (piece) * sizeof(Whole_),                           \
                  OFFLOADCC_SHUFFLE(low_, high_, n, WOVEN, n, step, piece))
#define OFFLOADCC_JOIN_4(n, a, b, c, d)                                        \
  __builtin_shufflevector(OFFLOADCC_JOIN(n, (Whole_)(a), (Whole_)(b)),         \
                          OFFLOADCC_JOIN(n, (Whole_)(c), (Whole_)(d)),         \
                          OFFLOADCC_LIST_##n(OFFLOADCC_FROM, 0, 0),            \
                          OFFLOADCC_LIST_##n(OFFLOADCC_FROM, 0, n),            \
                          OFFLOADCC_LIST_##n(OFFLOADCC_FROM, 0, 2 * n),        \
                          OFFLOADCC_LIST_##n(OFFLOADCC_FROM, 0, 3 * n))
#define offloadcc_store_woven(n, step, pointer, a, b, c, d, e, f)              \
  ({                                                                           \
    typedef __typeof__((a) + (a)) Whole_;                                      \
    char *const first_ = (char *)(pointer);                                    \
    const __auto_type low_ = OFFLOADCC_JOIN_4(n, a, b, c, d);                  \
    const __auto_type high_ = OFFLOADCC_JOIN_4(n, e, f, f, f);                 \
    OFFLOADCC_STORE_PIECE(n, step, 0);                                         \
    OFFLOADCC_STORE_PIECE(n, step, 1);                                         \
    OFFLOADCC_STORE_PIECE(n, step, 2);                                         \
    OFFLOADCC_STORE_PIECE(n, step, 3);                                         \
    OFFLOADCC_STORE_PIECE(n, step, 4);                                         \
    OFFLOADCC_STORE_PIECE(n, step, 5);                                         \
  })

/* Two or four neighbours in each lane, of at most 16 bytes together. They are
 * transposed in squares, of which one register holds `count`. */

#define OFFLOADCC_FEW(v, count) OFFLOADCC_VECTOR(OFFLOADCC_LANE(v), count)
#define OFFLOADCC_UP_TO(i, end) OFFLOADCC_UNROLL for (int i = 0; i < (end); i++)

/* Lanes of the square that starts at `o`, from two vectors of `n` lanes. */
#define OFFLOADCC_FIRSTS(o, n) o, o + n
#define OFFLOADCC_SECONDS(o, n) o + 1, o + n + 1
#define OFFLOADCC_LOWS(o, n) o, o + n, o + 1, o + n + 1
#define OFFLOADCC_HIGHS(o, n) OFFLOADCC_LOWS(o + 2, n)
#define OFFLOADCC_LOW_PAIRS(o, n) o, o + 1, o + n, o + n + 1
#define OFFLOADCC_HIGH_PAIRS(o, n) OFFLOADCC_LOW_PAIRS(o + 2, n)
#define OFFLOADCC_SQUARES_1(F, s) F(0, s)
#define OFFLOADCC_SQUARES_2(F, s) F(0, 2 * s), F(s, 2 * s)
#define OFFLOADCC_SQUARES_4(F, s)                                              \
  F(0, 4 * s), F(s, 4 * s), F(2 * s, 4 * s), F(3 * s, 4 * s)
#define OFFLOADCC_PICK(F, side, count, a, b)                                   \
  __builtin_shufflevector(a, b, OFFLOADCC_SQUARES_##count(OFFLOADCC_##F, side))

#define OFFLOADCC_TRANSPOSE_2(count, r)                                        \
  ({                                                                           \
    const __auto_type low_ = OFFLOADCC_PICK(FIRSTS, 2, count, r[0], r[1]);     \
    r[1] = OFFLOADCC_PICK(SECONDS, 2, count, r[0], r[1]);                      \
    r[0] = low_;                                                               \
  })
#define OFFLOADCC_TRANSPOSE_4(count, r)                                        \
  ({                                                                           \
    const __typeof__(r[0]) a_ = OFFLOADCC_PICK(LOWS, 4, count, r[0], r[1]),    \
                           b_ = OFFLOADCC_PICK(HIGHS, 4, count, r[0], r[1]),   \
                           c_ = OFFLOADCC_PICK(LOWS, 4, count, r[2], r[3]),    \
                           d_ = OFFLOADCC_PICK(HIGHS, 4, count, r[2], r[3]);   \
    r[0] = OFFLOADCC_PICK(LOW_PAIRS, 4, count, a_, c_);                        \
    r[1] = OFFLOADCC_PICK(HIGH_PAIRS, 4, count, a_, c_);                       \
    r[2] = OFFLOADCC_PICK(LOW_PAIRS, 4, count, b_, d_);                        \
    r[3] = OFFLOADCC_PICK(HIGH_PAIRS, 4, count, b_, d_);                       \
  })

/* Declares what loads and stores share. `rows_.row[j][s]` is the memory of lane
 * `j` of square `s`. */
#define OFFLOADCC_DECLARE_SQUARES(V, side, count, pointer, subscripts)         \
  char *const base_ = (char *)(pointer);                                       \
  const __auto_type at_ = (subscripts);                                        \
  typedef OFFLOADCC_FEW((V){0}, side) Row_;                                    \
  typedef OFFLOADCC_FEW((V){0}, (side) * (count)) Piece_;                      \
  typedef union {                                                              \
    V whole;                                                                   \
    Piece_ piece[sizeof(V) / sizeof(Piece_)];                                  \
  } Pieces_;                                                                   \
  union {                                                                      \
    Piece_ piece[side];                                                        \
    Row_ row[side][count];                                                     \
  } rows_
#define OFFLOADCC_ROW(side, count, size)                                       \
  ({                                                                           \
    const int64_t lane_ = at_[(p_ * (count) + s_) * (side) + j_];              \
    (size) == 1 ? (char *)((uint64_t)base_ + lane_) : base_ + lane_ *(size);   \
  })

/* The last arguments point to the vectors that get the neighbours. */
#define OFFLOADCC_LOAD_ALL(side, count, pointer, size, subscripts, first, ...) \
  ({                                                                           \
    typedef __typeof__(*(first)) Whole_;                                       \
    OFFLOADCC_DECLARE_SQUARES(Whole_, side, count, pointer, subscripts);       \
    void *const to_[] = {first, __VA_ARGS__};                                  \
    Pieces_ all_[side];                                                        \
    OFFLOADCC_UP_TO(p_, OFFLOADCC_LANES(all_[0].piece)) {                      \
      OFFLOADCC_UP_TO(j_, side)                                                \
      OFFLOADCC_UP_TO(s_, count)                                               \
      rows_.row[j_][s_] =                                                      \
          offloadcc_load(Row_, OFFLOADCC_ROW(side, count, size));              \
      OFFLOADCC_TRANSPOSE_##side(count, rows_.piece);                          \
      OFFLOADCC_UP_TO(j_, side) all_[j_].piece[p_] = rows_.piece[j_];          \
    }                                                                          \
    OFFLOADCC_UP_TO(j_, side) offloadcc_store(to_[j_], all_[j_].whole);        \
  })
#define OFFLOADCC_LOAD_ALL_MASKED(side, count, pointer, size, subscripts,      \
                                  mask, ...)                                   \
  OFFLOADCC_LOAD_ALL(                                                          \
      side, count, 0, 1,                                                       \
      OFFLOADCC_OR_NOTHING(                                                    \
          OFFLOADCC_ADDRESSES(__typeof__(mask), pointer, size, subscripts),    \
          mask),                                                               \
      __VA_ARGS__)
#define offloadcc_fetch_2(...) OFFLOADCC_LOAD_ALL(2, __VA_ARGS__)
#define offloadcc_fetch_4(...) OFFLOADCC_LOAD_ALL(4, __VA_ARGS__)
#define offloadcc_fetch_2_masked(...) OFFLOADCC_LOAD_ALL_MASKED(2, __VA_ARGS__)
#define offloadcc_fetch_4_masked(...) OFFLOADCC_LOAD_ALL_MASKED(4, __VA_ARGS__)

#define OFFLOADCC_STORE_ALL(side, count, pointer, size, subscripts, first,     \
                            ...)                                               \
  ({                                                                           \
    typedef __typeof__(first) Whole_;                                          \
    OFFLOADCC_DECLARE_SQUARES(Whole_, side, count, pointer, subscripts);       \
    const Pieces_ all_[] = {{first}, __VA_ARGS__};                             \
    OFFLOADCC_UP_TO(p_, OFFLOADCC_LANES(all_[0].piece)) {                      \
      OFFLOADCC_UP_TO(j_, side) rows_.piece[j_] = all_[j_].piece[p_];          \
      OFFLOADCC_TRANSPOSE_##side(count, rows_.piece);                          \
      OFFLOADCC_UP_TO(s_, count)                                               \
      OFFLOADCC_UP_TO(j_, side)                                                \
      offloadcc_store(OFFLOADCC_ROW(side, count, size), rows_.row[j_][s_]);    \
    }                                                                          \
  })
#define offloadcc_store_2(count, pointer, size, subscripts, a, b)              \
  OFFLOADCC_STORE_ALL(2, count, pointer, size, subscripts, a, {(Whole_)(b)})
#define offloadcc_store_4(count, pointer, size, subscripts, a, b, c, d)        \
  OFFLOADCC_STORE_ALL(4, count, pointer, size, subscripts, a, {(Whole_)(b)},   \
                      {(Whole_)(c)}, {(Whole_)(d)})

#ifdef OFFLOADCC_CLANG_VECTORS

#define offloadcc_load_masked(V, pointer, mask)                                \
  __builtin_masked_load(OFFLOADCC_BOOLS(mask),                                 \
                        (OFFLOADCC_LANE((V){0}) *)(pointer), (V){0})

/* A masked store is slow on some CPUs even when all lanes are active. */
#define offloadcc_store_masked(pointer, mask, value)                           \
  ({                                                                           \
    __auto_type new_ = (value);                                                \
    OFFLOADCC_LANE(new_) *to_ = (void *)(pointer);                             \
    if (__builtin_expect(offloadcc_all(mask), 1))                              \
      offloadcc_store(to_, new_);                                              \
    else                                                                       \
      __builtin_masked_store(OFFLOADCC_BOOLS(mask), new_, to_);                \
  })

#else

#define offloadcc_load_masked(V, pointer, mask)                                \
  offloadcc_load_strided_masked(V, pointer, sizeof((V){0}[0]), mask)
#define offloadcc_store_masked(pointer, mask, value)                           \
  offloadcc_store_strided_masked(pointer, sizeof(lanes_[0]), mask, value)

#endif

/* Math. The first argument names the scalar function, and the second Clang's
 * builtin. */

#define OFFLOADCC_LANEWISE(call, x, y, z)                                      \
  ({                                                                           \
    __auto_type x_ = (x);                                                      \
    __typeof__(x_) y_ = (y), z_ = (z);                                         \
    OFFLOADCC_EACH(x_) x_[k_] = __builtin_##call;                              \
    (void)y_, (void)z_, x_;                                                    \
  })
#define OFFLOADCC_LANEWISE1(f, x) OFFLOADCC_LANEWISE(f(x_[k_]), x, x_, x_)
#define OFFLOADCC_LANEWISE2(f, x, y)                                           \
  OFFLOADCC_LANEWISE(f(x_[k_], y_[k_]), x, y, x_)

#ifdef OFFLOADCC_CLANG_VECTORS
#define offloadcc_elementwise1(f, builtin, x) __builtin_elementwise_##builtin(x)
#define offloadcc_elementwise2(f, builtin, x, y)                               \
  __builtin_elementwise_##builtin(x, y)
#define offloadcc_elementwise3(f, builtin, x, y, z)                            \
  __builtin_elementwise_##builtin(x, y, z)
#else
#define offloadcc_elementwise1(f, builtin, x) OFFLOADCC_LANEWISE1(f, x)
#define offloadcc_elementwise2(f, builtin, x, y) OFFLOADCC_LANEWISE2(f, x, y)
#define offloadcc_elementwise3(f, builtin, x, y, z)                            \
  OFFLOADCC_LANEWISE(f(x_[k_], y_[k_], z_[k_]), x, y, z)
#endif
