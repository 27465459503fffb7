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

/* `(first + lane) / divisor` and `% divisor` take one division, unless the
 * lanes straddle a multiple of the divisor. */
#define OFFLOADCC_RAMP_DIVIDE(V, first, divisor, op, stride)                   \
  ({                                                                           \
    const OFFLOADCC_LANE((V){0}) first_ = (first), divisor_ = (divisor);       \
    const int lanes_ = OFFLOADCC_LANES((V){0});                                \
    __builtin_expect(first_ >= 0 && divisor_ >= lanes_ &&                      \
                         first_ + lanes_ > first_ &&                           \
                         first_ % divisor_ <= divisor_ - lanes_,               \
                     1)                                                        \
        ? offloadcc_ramp(V, first_ op divisor_, stride)                        \
        : offloadcc_ramp(V, first_, 1) op offloadcc_splat(V, divisor_);        \
  })
#define offloadcc_ramp_quotient(V, first, divisor)                             \
  OFFLOADCC_RAMP_DIVIDE(V, first, divisor, /, 0)
#define offloadcc_ramp_remainder(V, first, divisor)                            \
  OFFLOADCC_RAMP_DIVIDE(V, first, divisor, %, 1)

/* Views a vector as its registers. */
#define OFFLOADCC_REGISTERS(v, bytes)                                          \
  union {                                                                      \
    __typeof__(v) whole;                                                       \
    OFFLOADCC_LANE(v)                                                          \
    __attribute__((                                                            \
        vector_size(bytes))) part[(sizeof(v) + (bytes) - 1) / (bytes)];        \
  }

/* Masks */

#define offloadcc_blend(mask, ifSet, ifClear)                                  \
  ({                                                                           \
    __auto_type set_ = (ifSet);                                                \
    typedef __typeof__(set_ < set_) Bits_;                                     \
    const Bits_ pick_ = __builtin_convertvector(mask, Bits_) < 0;              \
    (__typeof__(set_))(((Bits_)set_ & pick_) | ((Bits_)(ifClear) & ~pick_));   \
  })

#ifdef OFFLOADCC_CLANG_VECTORS

#define OFFLOADCC_BOOLS(mask)                                                  \
  ({                                                                           \
    const __auto_type signs_ = (mask) < 0;                                     \
    typedef OFFLOADCC_VECTOR(_Bool, OFFLOADCC_LANES(signs_)) Bools_;           \
    __builtin_convertvector(signs_, Bools_);                                   \
  })
#define offloadcc_any(mask)                                                    \
  ({                                                                           \
    __auto_type tested_ = (mask);                                              \
    OFFLOADCC_REGISTERS(tested_, OFFLOADCC_REGISTER) any_ = {tested_};         \
    OFFLOADCC_EACH(any_.part) any_.part[0] |= any_.part[k_];                   \
    __builtin_reduce_or(OFFLOADCC_BOOLS(any_.part[0]));                        \
  })

#else

#define offloadcc_any(mask)                                                    \
  ({                                                                           \
    const __auto_type lanes_ = (mask);                                         \
    int64_t found_ = 0;                                                        \
    OFFLOADCC_EACH(lanes_) found_ |= lanes_[k_];                               \
    found_ != 0;                                                               \
  })

#endif

#define offloadcc_all(mask) (!offloadcc_any(~(mask)))

/* Hides where a mask came from. LLVM would otherwise keep one bit for each
 * lane, and spend shuffles on packing and unpacking them in every block. */
#if defined(OFFLOADCC_CLANG_VECTORS) && defined(__x86_64__) &&                 \
    !defined(__AVX512F__)
#define offloadcc_mask(condition)                                              \
  ({                                                                           \
    __auto_type given_ = (condition);                                          \
    OFFLOADCC_REGISTERS(given_, OFFLOADCC_REGISTER) hidden_ = {given_};        \
    OFFLOADCC_EACH(hidden_.part) __asm__("" : "+x"(hidden_.part[k_]));         \
    hidden_.whole;                                                             \
  })
#else
#define offloadcc_mask(condition) (condition)
#endif

/* Memory: lanes side by side, a fixed number of bytes apart, or anywhere */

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

#define OFFLOADCC_LOAD_LANES(V, base, address, mask)                           \
  ({                                                                           \
    const __auto_type base_ = (base);                                          \
    const __auto_type active_ = (mask);                                        \
    V loaded_ = {0};                                                           \
    OFFLOADCC_EACH(loaded_)                                                    \
    if (active_[k_])                                                           \
      loaded_[k_] = OFFLOADCC_AT(loaded_, address);                            \
    loaded_;                                                                   \
  })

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

#define offloadcc_load_strided_masked(V, pointer, stride, mask)                \
  OFFLOADCC_LOAD_LANES(V, (const char *)(pointer), base_ + k_ * (stride), mask)
#define offloadcc_load_strided(V, pointer, stride)                             \
  offloadcc_load_strided_masked(V, pointer, stride, OFFLOADCC_ALL_LANES)
#define offloadcc_load_scattered_masked(V, addresses, mask)                    \
  OFFLOADCC_LOAD_LANES(V, addresses, base_[k_], mask)
#define offloadcc_load_scattered(V, addresses)                                 \
  offloadcc_load_scattered_masked(V, addresses, OFFLOADCC_ALL_LANES)

#define offloadcc_store_strided_masked(pointer, stride, mask, value)           \
  OFFLOADCC_STORE_LANES((char *)(pointer), base_ + k_ * (stride), mask, value)
#define offloadcc_store_strided(pointer, stride, value)                        \
  offloadcc_store_strided_masked(pointer, stride, OFFLOADCC_ALL_LANES, value)
#define offloadcc_store_scattered_masked(addresses, mask, value)               \
  OFFLOADCC_STORE_LANES(addresses, base_[k_], mask, value)
#define offloadcc_store_scattered(addresses, value)                            \
  offloadcc_store_scattered_masked(addresses, OFFLOADCC_ALL_LANES, value)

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

/* Math. The first argument names the scalar function, and the second either
 * Clang's builtin or the type of a lane. */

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

#ifdef __x86_64__

/* libmvec, by the names that the vector function ABI gives its functions. */
#if defined(__AVX512F__)
#define OFFLOADCC_LIBMVEC_BYTES 64
#define OFFLOADCC_LIBMVEC_double(rest) _ZGVeN8##rest
#define OFFLOADCC_LIBMVEC_float(rest) _ZGVeN16##rest
#elif defined(__AVX2__)
#define OFFLOADCC_LIBMVEC_BYTES 32
#define OFFLOADCC_LIBMVEC_double(rest) _ZGVdN4##rest
#define OFFLOADCC_LIBMVEC_float(rest) _ZGVdN8##rest
#else
#define OFFLOADCC_LIBMVEC_BYTES 16
#define OFFLOADCC_LIBMVEC_double(rest) _ZGVbN2##rest
#define OFFLOADCC_LIBMVEC_float(rest) _ZGVbN4##rest
#endif

#define OFFLOADCC_LIBMVEC(name, parameters, arguments, x, y)                   \
  ({                                                                           \
    __auto_type x_ = (x);                                                      \
    OFFLOADCC_REGISTERS(x_, OFFLOADCC_LIBMVEC_BYTES) a_ = {x_}, b_ = {y};      \
    typedef __typeof__(a_.part[0]) Part_;                                      \
    __attribute__((const)) Part_ name parameters;                              \
    OFFLOADCC_EACH(a_.part) a_.part[k_] = name arguments;                      \
    (void)b_, a_.whole;                                                        \
  })
#define offloadcc_library1(f, Lane, x)                                         \
  OFFLOADCC_LIBMVEC(OFFLOADCC_LIBMVEC_##Lane(v_##f), (Part_), (a_.part[k_]),   \
                    x, x_)
#define offloadcc_library2(f, Lane, x, y)                                      \
  OFFLOADCC_LIBMVEC(OFFLOADCC_LIBMVEC_##Lane(vv_##f), (Part_, Part_),          \
                    (a_.part[k_], b_.part[k_]), x, y)

#else

#define offloadcc_library1(f, Lane, x) OFFLOADCC_LANEWISE1(f, x)
#define offloadcc_library2(f, Lane, x, y) OFFLOADCC_LANEWISE2(f, x, y)

#endif
