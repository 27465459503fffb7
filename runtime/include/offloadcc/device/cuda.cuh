/* Support for generated CUDA. NVRTC has no standard headers, so this needs none. */
typedef signed char int8_t;
typedef short int16_t;
typedef int int32_t;
typedef long int64_t;
typedef unsigned char uint8_t;
typedef unsigned short uint16_t;
typedef unsigned int uint32_t;
typedef unsigned long uint64_t;

#define OFFLOADCC_FUNCTION static __device__ inline
#define OFFLOADCC_OUTER
#define OFFLOADCC_SHARED
#define OFFLOADCC_INFINITY offloadcc_bitcast(float, uint32_t, 0x7f800000)
#define OFFLOADCC_NAN offloadcc_bitcast(float, uint32_t, 0x7fc00000)

#define offloadcc_thread() ((int64_t)blockIdx.x * blockDim.x + threadIdx.x)
#define offloadcc_threads() ((int64_t)gridDim.x * blockDim.x)
#define offloadcc_group(size) ((int64_t)blockIdx.x)
#define offloadcc_member(size) ((int64_t)(threadIdx.x % (size)))
#define offloadcc_members(size) ((int64_t)(size))
#define offloadcc_wait_for_group() __syncthreads()
#define OFFLOADCC_WARP_MASK(size)                                              \
  (~0u >> (32 - (size)) << threadIdx.x % 32 / (size) * (size))
#define offloadcc_wait_for_warp(size) __syncwarp(OFFLOADCC_WARP_MASK(size))
#define offloadcc_shuffle_down(value, distance, size)                          \
  __shfl_down_sync(OFFLOADCC_WARP_MASK(size), value, distance, size)
#define offloadcc_shuffle_up(value, distance, size)                            \
  __shfl_up_sync(OFFLOADCC_WARP_MASK(size), value, distance, size)
#define offloadcc_shuffle_from(value, lane, size)                              \
  __shfl_sync(OFFLOADCC_WARP_MASK(size), value, lane, size)
#define offloadcc_high_product __mul64hi

template <class To, class From>
OFFLOADCC_FUNCTION To offloadcc_reinterpret(From from) {
  To to;
  memcpy(&to, &from, sizeof to);
  return to;
}
#define offloadcc_bitcast(To, From, value)                                     \
  (offloadcc_reinterpret<To, From>(value))

#define offloadcc_add32(pointer, amount) atomicAdd(pointer, amount)
#define offloadcc_swap32(pointer, old, next) atomicCAS(pointer, old, next)
#define offloadcc_swap64(pointer, old, next)                                   \
  atomicCAS((unsigned long long *)(pointer), (unsigned long long)(old),        \
            (unsigned long long)(next))
#define OFFLOADCC_ATOMIC_DOUBLE
#define OFFLOADCC_LONG long long
#define OFFLOADCC_READ(Bits, size, bits) (*(volatile Bits *)(bits))
#define OFFLOADCC_FENCE __threadfence()
#define OFFLOADCC_NATIVE32                                                     \
  OFFLOADCC_TRY(EXCHANGE, atomicExch, bits)                                    \
  OFFLOADCC_TRY_ALL(atomicAdd, atomicAnd, atomicOr,                            \
                    atomicXor, atomicMin, atomicMax)
#define OFFLOADCC_NATIVE64 OFFLOADCC_NATIVE32

/* The hardware's atomic addition of floats flushes subnormal numbers to zero.
 * With an amount of this size, that can change no result. Adding zero changes
 * nothing but -0, so it needs only a load. Cards before Pascal cannot add doubles. */
#if __CUDA_ARCH__ >= 600
#define OFFLOADCC_NATIVE_REAL                                                  \
  if (sizeof value == 8 || value >= 0x1p-100f || value <= -0x1p-100f)          \
    OFFLOADCC_TRY(ADD, atomicAdd, own)                                         \
  if (how == OFFLOADCC_ADD && value == 0) {                                    \
    const float old = *(volatile float *)own;                                  \
    if (__float_as_uint(old) != 0x80000000)                                    \
      return old;                                                              \
  }
#else
#define OFFLOADCC_NATIVE_REAL
#endif

/* The data at an offset into the arena. Zero stands for null. */
#define offloadcc_at(arena, offset) ((offset) ? (arena) + (offset) : 0)
