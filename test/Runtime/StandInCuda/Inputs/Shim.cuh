// What NVRTC gives a program that includes nothing, for a host compiler. It
// includes nothing either, so source that needs a header fails here too.

#define __CUDACC__ 1
#define __CUDACC_RTC__ 1
#define __CUDA_ARCH__ 900

// __global__ is defined on the command line.
#define __device__
#define __host__
#define __constant__
#define __launch_bounds__(...)
#define __forceinline__ inline
#define __noinline__ __attribute__((noinline))
#define __align__(bytes) __attribute__((aligned(bytes)))
// One block runs at a time, and its threads take turns on one host thread.
#define __shared__ static

typedef __SIZE_TYPE__ size_t;
typedef __PTRDIFF_TYPE__ ptrdiff_t;

struct uint3 {
  unsigned x, y, z;
};

// The driver's `ThreadView`.
static struct __standin_view {
  uint3 thread, block, block_size, grid_size;
  void (*barrier)();
  unsigned long (*shuffle)(unsigned mask, unsigned long value, unsigned lane);
} __standin;

static const uint3 &threadIdx = __standin.thread, &blockIdx = __standin.block,
                   &blockDim = __standin.block_size,
                   &gridDim = __standin.grid_size;

extern "C" __attribute__((visibility("default"))) void *__standin_get_view() {
  return &__standin;
}

inline void __syncthreads() { __standin.barrier(); }

// `from` counts within `width` lanes. A lane gets its own value from beyond them.
template <typename Type>
inline Type __standin_shuffle(unsigned mask, Type value, unsigned from, unsigned width) {
  const unsigned lane = threadIdx.x % 32;
  unsigned long bits = 0;
  __builtin_memcpy(&bits, &value, sizeof value);
  bits = __standin.shuffle(mask, bits, from < width ? lane / width * width + from : lane);
  __builtin_memcpy(&value, &bits, sizeof value);
  return value;
}
#define __STANDIN_SHUFFLE(name, from)                                          \
  template <typename Type>                                                     \
  inline Type name(unsigned mask, Type value, unsigned by, unsigned width = 32) { \
    return __standin_shuffle(mask, value, from, width);                        \
  }
__STANDIN_SHUFFLE(__shfl_sync, by % width)
__STANDIN_SHUFFLE(__shfl_xor_sync, threadIdx.x % width ^ by)
__STANDIN_SHUFFLE(__shfl_up_sync, threadIdx.x % width - by)
__STANDIN_SHUFFLE(__shfl_down_sync, threadIdx.x % width + by)
inline void __syncwarp(unsigned mask = ~0u) { __shfl_sync(mask, 0, threadIdx.x); }

inline void __threadfence() {}
inline void __threadfence_block() {}
inline void __trap() { __builtin_trap(); }

#define __STANDIN_EXCHANGE(name, type, result)                                 \
  inline type name(type *at, type value) {                                     \
    const type old = *at;                                                      \
    *at = result;                                                              \
    return old;                                                                \
  }
#define __STANDIN_EXTREMES(type)                                               \
  __STANDIN_EXCHANGE(atomicMin, type, value < old ? value : old)               \
  __STANDIN_EXCHANGE(atomicMax, type, value > old ? value : old)
#define __STANDIN_ATOMICS(type)                                                \
  __STANDIN_EXCHANGE(atomicAdd, type, old + value)                             \
  __STANDIN_EXCHANGE(atomicAnd, type, old & value)                             \
  __STANDIN_EXCHANGE(atomicOr, type, old | value)                              \
  __STANDIN_EXCHANGE(atomicXor, type, old ^ value)                             \
  __STANDIN_EXTREMES(type)                                                     \
  __STANDIN_EXCHANGE(atomicExch, type, value)                                  \
  inline type atomicCAS(type *at, type expected, type value) {                 \
    return *at == expected ? atomicExch(at, value) : *at;                      \
  }
__STANDIN_ATOMICS(int)
__STANDIN_ATOMICS(unsigned)
__STANDIN_ATOMICS(unsigned long long)
__STANDIN_EXTREMES(long long)
__STANDIN_EXCHANGE(atomicAdd, float, old + value)
__STANDIN_EXCHANGE(atomicAdd, double, old + value)

#define __STANDIN_BITS(name, from, to)                                         \
  inline to name(from value) { return __builtin_bit_cast(to, value); }
__STANDIN_BITS(__double_as_longlong, double, long long)
__STANDIN_BITS(__longlong_as_double, long long, double)
__STANDIN_BITS(__float_as_int, float, int)
__STANDIN_BITS(__int_as_float, int, float)
__STANDIN_BITS(__float_as_uint, float, unsigned)
__STANDIN_BITS(__uint_as_float, unsigned, float)

inline int __popc(unsigned x) { return __builtin_popcount(x); }
inline int __popcll(unsigned long long x) { return __builtin_popcountll(x); }
inline int __clz(int x) { return x ? __builtin_clz(x) : 32; }
inline int __clzll(long long x) { return x ? __builtin_clzll(x) : 64; }
inline int __ffs(int x) { return __builtin_ffs(x); }
inline int __ffsll(long long x) { return __builtin_ffsll(x); }
inline unsigned long long __umul64hi(unsigned long long x, unsigned long long y) {
  return (unsigned __int128)x * y >> 64;
}
inline long long __mul64hi(long long x, long long y) {
  return (__int128)x * y >> 64;
}

#define __STANDIN_CLASSIFY(name)                                               \
  inline bool name(double x) { return __builtin_##name(x); }                   \
  inline bool name(float x) { return __builtin_##name(x); }
__STANDIN_CLASSIFY(isnan)
__STANDIN_CLASSIFY(isinf)
__STANDIN_CLASSIFY(isfinite)
__STANDIN_CLASSIFY(signbit)

#define __STANDIN_MATH(real, f)                                                \
  real acos##f(real), acosh##f(real), asin##f(real), asinh##f(real),           \
      atan##f(real), atanh##f(real), cbrt##f(real), ceil##f(real),             \
      cos##f(real), cosh##f(real), erf##f(real), erfc##f(real), exp##f(real),  \
      exp10##f(real), exp2##f(real), expm1##f(real), fabs##f(real),            \
      floor##f(real), j0##f(real), j1##f(real), lgamma##f(real), log##f(real), \
      log10##f(real), log1p##f(real), log2##f(real), logb##f(real),            \
      nearbyint##f(real), rint##f(real), round##f(real), sin##f(real),         \
      sinh##f(real), sqrt##f(real), tan##f(real), tanh##f(real),               \
      tgamma##f(real), trunc##f(real), y0##f(real), y1##f(real),               \
      atan2##f(real, real), copysign##f(real, real), fdim##f(real, real),      \
      fmax##f(real, real), fmin##f(real, real), fmod##f(real, real),           \
      hypot##f(real, real), nextafter##f(real, real), pow##f(real, real),      \
      remainder##f(real, real), fma##f(real, real, real),                      \
      frexp##f(real, int *), ldexp##f(real, int), scalbn##f(real, int),        \
      scalbln##f(real, long), modf##f(real, real *),                           \
      remquo##f(real, real, int *), nan##f(const char *), jn##f(int, real),    \
      yn##f(int, real);                                                        \
  int ilogb##f(real);                                                          \
  long lrint##f(real), lround##f(real);                                        \
  long long llrint##f(real), llround##f(real);                                 \
  void sincos##f(real, real *, real *);

extern "C" {
__STANDIN_MATH(double, )
__STANDIN_MATH(float, f)
int abs(int);
long labs(long);
long long llabs(long long);
void *memcpy(void *, const void *, size_t);
void *memset(void *, int, size_t);
int printf(const char *, ...);
}

template <typename Type> inline Type __standin_load(const void *from) {
  Type value;
  __builtin_memcpy(&value, from, sizeof value);
  return value;
}

// Calls a kernel with the arguments of cuLaunchKernel, taking one at a time.
template <typename... Rest> struct __standin_call {
  template <typename Kernel, typename... Taken>
  static void with(Kernel kernel, void **, Taken... taken) {
    kernel(taken...);
  }
};
template <typename Next, typename... Rest> struct __standin_call<Next, Rest...> {
  template <typename Kernel, typename... Taken>
  static void with(Kernel kernel, void **rest, Taken... taken) {
    __standin_call<Rest...>::with(kernel, rest + 1, taken...,
                                  __standin_load<Next>(*rest));
  }
};
template <typename... Parameters>
void __standin_invoke(void (*kernel)(Parameters...), void **arguments) {
  __standin_call<Parameters...>::with(kernel, arguments);
}
template <typename... Parameters>
const size_t *__standin_sizes(void (*)(Parameters...)) {
  static const size_t sizes[] = {sizeof(Parameters)..., 0};
  return sizes;
}

// Name lookup from this namespace finds a kernel inside it or outside.
#define __STANDIN_KERNEL(name)                                                 \
  namespace offloadcc_device {                                                 \
  extern "C" __attribute__((visibility("default"))) void                       \
      __standin_run_##name(void **__arguments) {                               \
    __standin_invoke(name, __arguments);                                       \
  }                                                                            \
  extern "C" __attribute__((visibility("default"))) const size_t *             \
      __standin_sizes_##name() {                                               \
    return __standin_sizes(name);                                              \
  }                                                                            \
  }
