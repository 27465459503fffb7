/* The words of each context's own language that guarded code may use. Whatever
 * is marked native reaches the target's source under its own name. */

#define __offloadcc_native __attribute__((annotate("offloadcc.native")))
#define __offloadcc_overload __offloadcc_native __attribute__((overloadable))
#define __offloadcc_shared __attribute__((annotate("offloadcc.shared")))

#if defined(__OFFLOADCC_OPENMP_WORDS__)

#include <omp.h>

#elif defined(__OFFLOADCC_OPENCL_WORDS__)

#define __kernel _GPUKERN_
#define __global
#define __private
#define __constant const
#define __local __offloadcc_shared
#define CLK_LOCAL_MEM_FENCE 1
#define CLK_GLOBAL_MEM_FENCE 2

typedef __SIZE_TYPE__ size_t;
typedef unsigned char uchar;
typedef unsigned short ushort;
typedef unsigned int uint;
typedef unsigned long ulong;

__offloadcc_native uint get_work_dim(void);
__offloadcc_native size_t get_global_id(uint dimension);
__offloadcc_native size_t get_global_offset(uint dimension);
__offloadcc_native size_t get_global_size(uint dimension);
__offloadcc_native size_t get_group_id(uint dimension);
__offloadcc_native size_t get_local_id(uint dimension);
__offloadcc_native size_t get_local_size(uint dimension);
__offloadcc_native size_t get_num_groups(uint dimension);
__offloadcc_native void barrier(uint fences);
__offloadcc_native void mem_fence(uint fences);

#define __offloadcc_atomics(T)                                                 \
  __offloadcc_overload T atomic_inc(volatile T *);                             \
  __offloadcc_overload T atomic_dec(volatile T *);                             \
  __offloadcc_overload T atomic_add(volatile T *, T);                          \
  __offloadcc_overload T atomic_sub(volatile T *, T);                          \
  __offloadcc_overload T atomic_min(volatile T *, T);                          \
  __offloadcc_overload T atomic_max(volatile T *, T);                          \
  __offloadcc_overload T atomic_and(volatile T *, T);                          \
  __offloadcc_overload T atomic_or(volatile T *, T);                           \
  __offloadcc_overload T atomic_xor(volatile T *, T);                          \
  __offloadcc_overload T atomic_xchg(volatile T *, T);                         \
  __offloadcc_overload T atomic_cmpxchg(volatile T *, T, T);
__offloadcc_atomics(int) __offloadcc_atomics(uint)

#elif defined(__OFFLOADCC_CUDA_WORDS__)

#define __global__ _GPUKERN_
#define __device__
#define __host__
#define __constant__
#define __forceinline__ __inline__
#define __shared__ __offloadcc_shared

struct __offloadcc_dimensions {
  unsigned x, y, z;
};
extern __offloadcc_native const struct __offloadcc_dimensions threadIdx,
    blockIdx, blockDim, gridDim;
extern __offloadcc_native const int warpSize;

__offloadcc_native void __syncthreads(void);
__offloadcc_native void __threadfence(void);
__offloadcc_native void __threadfence_block(void);

#define __offloadcc_atomics(T)                                                 \
  __offloadcc_overload T atomicMin(T *, T);                                    \
  __offloadcc_overload T atomicMax(T *, T);                                    \
  __offloadcc_overload T atomicAnd(T *, T);                                    \
  __offloadcc_overload T atomicOr(T *, T);                                     \
  __offloadcc_overload T atomicXor(T *, T);                                    \
  __offloadcc_overload T atomicExch(T *, T);                                   \
  __offloadcc_overload T atomicCAS(T *, T, T);
#define __offloadcc_shuffles(T)                                                \
  __offloadcc_overload T __shfl_sync(unsigned, T, int);                        \
  __offloadcc_overload T __shfl_xor_sync(unsigned, T, int);                    \
  __offloadcc_overload T __shfl_up_sync(unsigned, T, unsigned);                \
  __offloadcc_overload T __shfl_down_sync(unsigned, T, unsigned);
/* clang-format off */
__offloadcc_atomics(int) __offloadcc_atomics(unsigned)
__offloadcc_shuffles(int) __offloadcc_shuffles(unsigned)
__offloadcc_shuffles(float) __offloadcc_shuffles(double)
/* clang-format on */

#endif
