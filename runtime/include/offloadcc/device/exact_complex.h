/* The host's complex arithmetic, for exact math. Numbers come and go by parts,
 * since generated code holds them in structs. */

#define OFFLOADCC_COMPLEX(name, T, result, ...)                                \
  __attribute__((unused)) static inline void offloadcc_exact_##name(           \
      __VA_ARGS__, T *real, T *imaginary) {                                    \
    const _Complex T z = result;                                               \
    *real = __real__ z;                                                        \
    *imaginary = __imag__ z;                                                   \
  }
#define OFFLOADCC_COMPLEX1(name, T)                                            \
  OFFLOADCC_COMPLEX(name, T, __builtin_##name(__builtin_complex(a, b)), T a,   \
                    T b)
#define OFFLOADCC_COMPLEXES(T, f)                                              \
  OFFLOADCC_COMPLEX(cdiv##f, T,                                                \
                    __builtin_complex(a, b) / __builtin_complex(c, d), T a,    \
                    T b, T c, T d)                                             \
  OFFLOADCC_COMPLEX(                                                           \
      cpow##f, T,                                                              \
      __builtin_cpow##f(__builtin_complex(a, b), __builtin_complex(c, d)),     \
      T a, T b, T c, T d)                                                      \
  OFFLOADCC_COMPLEX1(cexp##f, T)                                               \
  OFFLOADCC_COMPLEX1(clog##f, T)                                               \
  OFFLOADCC_COMPLEX1(csqrt##f, T)                                              \
  OFFLOADCC_COMPLEX1(csin##f, T)                                               \
  OFFLOADCC_COMPLEX1(ccos##f, T)                                               \
  OFFLOADCC_COMPLEX1(ctan##f, T)                                               \
  OFFLOADCC_COMPLEX1(csinh##f, T)                                              \
  OFFLOADCC_COMPLEX1(ccosh##f, T)                                              \
  OFFLOADCC_COMPLEX1(ctanh##f, T)                                              \
  OFFLOADCC_COMPLEX1(casin##f, T)                                              \
  OFFLOADCC_COMPLEX1(cacos##f, T)                                              \
  OFFLOADCC_COMPLEX1(catan##f, T)                                              \
  OFFLOADCC_COMPLEX1(casinh##f, T)                                             \
  OFFLOADCC_COMPLEX1(cacosh##f, T)                                             \
  OFFLOADCC_COMPLEX1(catanh##f, T)

OFFLOADCC_COMPLEXES(float, f)
OFFLOADCC_COMPLEXES(double, )
OFFLOADCC_COMPLEXES(long double, l)
