/* Math on vectors, from glibc's libmvec where there is one. In
 * offloadcc_library1(tanhf, float, x), the first argument names the scalar
 * function and the second the type of a lane. This follows vector.h. */

#ifdef __x86_64__

/* The names that the vector function ABI gives libmvec's functions. */
#if defined(__AVX512F__)
#define OFFLOADCC_LIBMVEC_BYTES 64
#define OFFLOADCC_LIBMVEC_double "_ZGVeN8"
#define OFFLOADCC_LIBMVEC_float "_ZGVeN16"
#elif defined(__AVX2__)
#define OFFLOADCC_LIBMVEC_BYTES 32
#define OFFLOADCC_LIBMVEC_double "_ZGVdN4"
#define OFFLOADCC_LIBMVEC_float "_ZGVdN8"
#else
#define OFFLOADCC_LIBMVEC_BYTES 16
#define OFFLOADCC_LIBMVEC_double "_ZGVbN2"
#define OFFLOADCC_LIBMVEC_float "_ZGVbN4"
#endif
#define OFFLOADCC_SYMBOL1(f, Lane) OFFLOADCC_LIBMVEC_##Lane "v_" #f
#define OFFLOADCC_SYMBOL2(f, Lane) OFFLOADCC_LIBMVEC_##Lane "vv_" #f

#define OFFLOADCC_PART(Lane) offloadcc_part_##Lane
typedef float OFFLOADCC_PART(float)
    __attribute__((vector_size(OFFLOADCC_LIBMVEC_BYTES)));
typedef double OFFLOADCC_PART(double)
    __attribute__((vector_size(OFFLOADCC_LIBMVEC_BYTES)));
#define OFFLOADCC_PARAMETERS1(Lane) (OFFLOADCC_PART(Lane) x)
#define OFFLOADCC_PARAMETERS2(Lane)                                            \
  (OFFLOADCC_PART(Lane) x, OFFLOADCC_PART(Lane) y)
#define OFFLOADCC_FALLBACK1(f) OFFLOADCC_LANEWISE1(f, x)
#define OFFLOADCC_FALLBACK2(f) OFFLOADCC_LANEWISE2(f, x, y)

#define OFFLOADCC_IF_USED static inline __attribute__((unused))
/* Runs at start-up, before anything has checked what the CPU can do. */
#define OFFLOADCC_AT_START OFFLOADCC_IF_USED __attribute__((target("no-avx")))

/* Each `f` of `count` arguments gets two functions. offloadcc_find_f runs at
 * start-up if the file uses `f`, and offloadcc_choose_f says what to call. */

/* Every libmvec has these, so the linker finds them. */
#define OFFLOADCC_LINKED(f, Lane, count)                                       \
  OFFLOADCC_PART(Lane)                                                         \
  offloadcc_vector_##f OFFLOADCC_PARAMETERS##count(Lane) __asm__(              \
      OFFLOADCC_SYMBOL##count(f, Lane));                                       \
  OFFLOADCC_AT_START void offloadcc_find_##f(void) {}                          \
  OFFLOADCC_IF_USED __typeof__(&offloadcc_vector_##f) offloadcc_choose_##f(    \
      void) {                                                                  \
    return offloadcc_vector_##f;                                               \
  }

/* These came with glibc 2.35, and without them the lanes are computed one by
 * one. A weak reference would not do: the linker would record its version, and
 * glibc 2.34 would refuse to load the program. The mention of `exp` keeps
 * libmvec in a link with --as-needed. */
void *offloadcc_dlsym(void *library, const char *symbol) __asm__("dlsym");
#define OFFLOADCC_LOOKED_UP(f, Lane, count)                                    \
  OFFLOADCC_IF_USED OFFLOADCC_PART(Lane)                                       \
      offloadcc_lanewise_##f OFFLOADCC_PARAMETERS##count(Lane) {               \
    return OFFLOADCC_FALLBACK##count(f);                                       \
  }                                                                            \
  static __typeof__(&offloadcc_lanewise_##f) offloadcc_found_##f;              \
  OFFLOADCC_AT_START void offloadcc_find_##f(void) {                           \
    __asm__ volatile("" : : "r"(offloadcc_vector_exp));                        \
    offloadcc_found_##f = (__typeof__(offloadcc_found_##f))offloadcc_dlsym(    \
        /* RTLD_DEFAULT */ 0, OFFLOADCC_SYMBOL##count(f, Lane));               \
  }                                                                            \
  OFFLOADCC_IF_USED __typeof__(offloadcc_found_##f) offloadcc_choose_##f(      \
      void) {                                                                  \
    return offloadcc_found_##f ? offloadcc_found_##f : offloadcc_lanewise_##f; \
  }

#define OFFLOADCC_EACH_REAL(HOW, name, count)                                  \
  OFFLOADCC_##HOW(name, double, count) OFFLOADCC_##HOW(name##f, float, count)
OFFLOADCC_EACH_REAL(LINKED, cos, 1)
OFFLOADCC_EACH_REAL(LINKED, exp, 1)
OFFLOADCC_EACH_REAL(LINKED, log, 1)
OFFLOADCC_EACH_REAL(LINKED, pow, 2)
OFFLOADCC_EACH_REAL(LINKED, sin, 1)
OFFLOADCC_EACH_REAL(LOOKED_UP, acos, 1)
OFFLOADCC_EACH_REAL(LOOKED_UP, acosh, 1)
OFFLOADCC_EACH_REAL(LOOKED_UP, asin, 1)
OFFLOADCC_EACH_REAL(LOOKED_UP, asinh, 1)
OFFLOADCC_EACH_REAL(LOOKED_UP, atan, 1)
OFFLOADCC_EACH_REAL(LOOKED_UP, atan2, 2)
OFFLOADCC_EACH_REAL(LOOKED_UP, atanh, 1)
OFFLOADCC_EACH_REAL(LOOKED_UP, cbrt, 1)
OFFLOADCC_EACH_REAL(LOOKED_UP, cosh, 1)
OFFLOADCC_EACH_REAL(LOOKED_UP, erf, 1)
OFFLOADCC_EACH_REAL(LOOKED_UP, erfc, 1)
OFFLOADCC_EACH_REAL(LOOKED_UP, exp10, 1)
OFFLOADCC_EACH_REAL(LOOKED_UP, exp2, 1)
OFFLOADCC_EACH_REAL(LOOKED_UP, expm1, 1)
OFFLOADCC_EACH_REAL(LOOKED_UP, hypot, 2)
OFFLOADCC_EACH_REAL(LOOKED_UP, log10, 1)
OFFLOADCC_EACH_REAL(LOOKED_UP, log1p, 1)
OFFLOADCC_EACH_REAL(LOOKED_UP, log2, 1)
OFFLOADCC_EACH_REAL(LOOKED_UP, sinh, 1)
OFFLOADCC_EACH_REAL(LOOKED_UP, tan, 1)
OFFLOADCC_EACH_REAL(LOOKED_UP, tanh, 1)

/* The entry in .init_array runs before the program's own constructors. To look
 * at the first call could deadlock: a constructor under dlopen holds the
 * loader's lock while it waits for a map's threads. */
#define OFFLOADCC_LIBMVEC(f, arguments, x, y, needed)                          \
  ({                                                                           \
    static void (*find_)(void)                                                 \
        __attribute__((used, section(".init_array.00100"))) =                  \
            offloadcc_find_##f;                                                \
    __auto_type x_ = (x);                                                      \
    __auto_type y_ = (y);                                                      \
    OFFLOADCC_REGISTERS(a_, x_, OFFLOADCC_LIBMVEC_BYTES, 0.5f);                \
    OFFLOADCC_REGISTERS(b_, y_, OFFLOADCC_LIBMVEC_BYTES, 0.5f);                \
    __typeof__(offloadcc_choose_##f()) call_ __attribute__((const)) =          \
        (__typeof__(call_))offloadcc_choose_##f();                             \
    OFFLOADCC_EACH(a_.part) if (needed) a_.part[k_] = call_ arguments;         \
    (void)b_, a_.whole;                                                        \
  })
#define offloadcc_library1(f, Lane, x)                                         \
  OFFLOADCC_LIBMVEC(f, (a_.part[k_]), x, x_, 1)
#define offloadcc_library2(f, Lane, x, y)                                      \
  OFFLOADCC_LIBMVEC(f, (a_.part[k_], b_.part[k_]), x, y, 1)

/* Registers that have no active lane are left as they are. */
#define OFFLOADCC_LIBMVEC_MASKED(f, arguments, x, y, mask)                     \
  ({                                                                           \
    __auto_type first_ = (x);                                                  \
    __auto_type wanted_ =                                                      \
        __builtin_convertvector(mask, __typeof__(first_ < first_));            \
    OFFLOADCC_REGISTERS(live_, wanted_, OFFLOADCC_LIBMVEC_BYTES, 0);           \
    OFFLOADCC_LIBMVEC(f, arguments, first_, y, offloadcc_any(live_.part[k_])); \
  })
#define offloadcc_library1_masked(f, Lane, x, mask)                            \
  OFFLOADCC_LIBMVEC_MASKED(f, (a_.part[k_]), x, x_, mask)
#define offloadcc_library2_masked(f, Lane, x, y, mask)                         \
  OFFLOADCC_LIBMVEC_MASKED(f, (a_.part[k_], b_.part[k_]), x, y, mask)

/* One value, with the bits that it would have in a lane. */
#define offloadcc_library1_alone(f, Lane, x)                                   \
  offloadcc_library1(f, Lane, offloadcc_splat(OFFLOADCC_PART(Lane), x))[0]
#define offloadcc_library2_alone(f, Lane, x, y)                                \
  offloadcc_library2(f, Lane, offloadcc_splat(OFFLOADCC_PART(Lane), x),        \
                     offloadcc_splat(OFFLOADCC_PART(Lane), y))[0]

#else

#define offloadcc_library1_alone(f, Lane, x) __builtin_##f(x)
#define offloadcc_library2_alone(f, Lane, x, y) __builtin_##f(x, y)
#define offloadcc_library1(f, Lane, x) OFFLOADCC_LANEWISE1(f, x)
#define offloadcc_library2(f, Lane, x, y) OFFLOADCC_LANEWISE2(f, x, y)
#define offloadcc_library1_masked(f, Lane, x, mask) OFFLOADCC_LANEWISE1(f, x)
#define offloadcc_library2_masked(f, Lane, x, y, mask)                         \
  OFFLOADCC_LANEWISE2(f, x, y)

#endif
