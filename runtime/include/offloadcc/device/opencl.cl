/* Support for generated OpenCL C 1.2. */
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

/* Oclgrind cannot run what its compiler makes of an inlined `restrict`. */
#if defined(__SPIR__) && __clang_major__ == 14
#define restrict
#endif

typedef char int8_t;
typedef short int16_t;
typedef int int32_t;
typedef long int64_t;
typedef uchar uint8_t;
typedef ushort uint16_t;
typedef uint uint32_t;
typedef ulong uint64_t;
/* OpenCL leaves this size to the device. */
typedef char offloadcc_size_of_bool[sizeof(bool) == 1 ? 1 : -1];

#define OFFLOADCC_FUNCTION static inline
#define OFFLOADCC_OUTER __global
#define OFFLOADCC_SHARED __local
#define OFFLOADCC_INFINITY INFINITY
/* The bits of NAN differ between devices, and from the host's. */
#ifdef __clang__
#define OFFLOADCC_NAN __builtin_nanf("")
#else
#define OFFLOADCC_NAN NAN
#endif

#define offloadcc_thread() ((int64_t)get_global_id(0))
#define offloadcc_threads() ((int64_t)get_global_size(0))
#define offloadcc_group(size) ((int64_t)get_group_id(0))
#define offloadcc_member(size) ((int64_t)get_local_id(0))
#define offloadcc_members(size) ((int64_t)get_local_size(0))
#define offloadcc_wait_for_group()                                             \
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
/* The first test adds nothing to the second, but is the same for a whole group.
 * So a CPU driver needs masks only in the last group. */
#define offloadcc_thread_is_below(thread, count)                               \
  (((int64_t)((get_group_id(0) + 1) * get_local_size(0)) <= (count)) |         \
   ((thread) < (count)))
/* PoCL's vectoriser may swap two accesses of one work-item, unless this stops it. */
#ifdef POCL_DEVICE_ADDRESS_BITS
#define offloadcc_keep_order() __asm__ volatile("")
#else
#define offloadcc_keep_order()
#endif
/* They differ only in a flag, which no device raises. */
#define nearbyint rint
#define offloadcc_high_product mul_hi
#define offloadcc_bitcast(To, From, value)                                     \
  (((union { From from; To to; }){value}).to)

/* On a CPU a load costs far less than a swap that fails. */
#ifdef POCL_DEVICE_ADDRESS_BITS
#define OFFLOADCC_GUESS(bits) __atomic_load_n(bits, __ATOMIC_RELAXED)
#define OFFLOADCC_READ(Bits, size, bits) OFFLOADCC_GUESS(bits)
#endif
#ifdef __NV_CL_C_VERSION
#define OFFLOADCC_READ(Bits, size, bits) (*(volatile __typeof__(*(bits)) *)(bits))
#endif
#ifdef __AMDGCN__
#define OFFLOADCC_FENCE __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "agent")
#else
#define OFFLOADCC_FENCE mem_fence(CLK_GLOBAL_MEM_FENCE | CLK_LOCAL_MEM_FENCE)
#endif
#define offloadcc_add32(pointer, amount) atomic_add(pointer, amount)
#define offloadcc_swap32(pointer, old, next) atomic_cmpxchg(pointer, old, next)
#define OFFLOADCC_NATIVE32                                                     \
  OFFLOADCC_TRY(EXCHANGE, atomic_xchg, bits)                                   \
  OFFLOADCC_TRY_ALL(atomic_add, atomic_and, atomic_or,                         \
                    atomic_xor, atomic_min, atomic_max)
#define OFFLOADCC_NATIVE_REAL
#ifdef cl_khr_int64_base_atomics
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#define OFFLOADCC_LONG long
#define offloadcc_swap64(pointer, old, next) atom_cmpxchg(pointer, old, next)
#ifdef cl_khr_int64_extended_atomics
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
#define OFFLOADCC_NATIVE64                                                     \
  OFFLOADCC_TRY(EXCHANGE, atom_xchg, bits)                                     \
  OFFLOADCC_TRY_ALL(atom_add, atom_and, atom_or,                               \
                    atom_xor, atom_min, atom_max)
#else
#define OFFLOADCC_NATIVE64 OFFLOADCC_TRY(ADD, atom_add, bits)
#endif
#ifdef cl_khr_fp64
#define OFFLOADCC_ATOMIC_DOUBLE
#endif
#endif

/* The data at an offset into the arena. Zero stands for null. */
#define offloadcc_at(arena, offset) ((offset) ? (arena) + (offset) : 0)
