/* The built-in functions of OpenCL C that an AMD GPU has as instructions. Code
 * that calls no others needs no device library. A launch has no offset. */

#define OFFLOADCC_BY_DIMENSION(name, builtin, otherwise)                       \
  static inline size_t offloadcc_##name(uint dimension) {                      \
    return dimension == 0   ? __builtin_amdgcn_##builtin##_x()                 \
           : dimension == 1 ? __builtin_amdgcn_##builtin##_y()                 \
           : dimension == 2 ? __builtin_amdgcn_##builtin##_z()                 \
                            : otherwise;                                       \
  }
OFFLOADCC_BY_DIMENSION(local_id, workitem_id, 0)
OFFLOADCC_BY_DIMENSION(group_id, workgroup_id, 0)
OFFLOADCC_BY_DIMENSION(local_size, workgroup_size, 1)
OFFLOADCC_BY_DIMENSION(global_size, grid_size, 1)

static inline size_t offloadcc_global_id(uint dimension) {
  return offloadcc_group_id(dimension) * offloadcc_local_size(dimension) +
         offloadcc_local_id(dimension);
}
static inline size_t offloadcc_groups(uint dimension) {
  return offloadcc_global_size(dimension) / offloadcc_local_size(dimension);
}
static inline void offloadcc_barrier(uint fences) {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
  __builtin_amdgcn_s_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}

#define get_work_dim() 1u
#define get_global_offset(dimension) ((size_t)0)
#define get_local_id offloadcc_local_id
#define get_group_id offloadcc_group_id
#define get_local_size offloadcc_local_size
#define get_global_size offloadcc_global_size
#define get_global_id offloadcc_global_id
#define get_num_groups offloadcc_groups
#define barrier offloadcc_barrier
#define mem_fence(fences) __builtin_amdgcn_fence(__ATOMIC_ACQ_REL, "workgroup")

#define OFFLOADCC_ATOMIC(name, pointer, value)                                 \
  __scoped_atomic_##name(pointer, value, __ATOMIC_RELAXED,                     \
                         __MEMORY_SCOPE_DEVICE)
#define atomic_add(pointer, value) OFFLOADCC_ATOMIC(fetch_add, pointer, value)
#define atomic_sub(pointer, value) OFFLOADCC_ATOMIC(fetch_sub, pointer, value)
#define atomic_min(pointer, value) OFFLOADCC_ATOMIC(fetch_min, pointer, value)
#define atomic_max(pointer, value) OFFLOADCC_ATOMIC(fetch_max, pointer, value)
#define atomic_and(pointer, value) OFFLOADCC_ATOMIC(fetch_and, pointer, value)
#define atomic_or(pointer, value) OFFLOADCC_ATOMIC(fetch_or, pointer, value)
#define atomic_xor(pointer, value) OFFLOADCC_ATOMIC(fetch_xor, pointer, value)
#define atomic_xchg(pointer, value) OFFLOADCC_ATOMIC(exchange_n, pointer, value)
#define atomic_inc(pointer) atomic_add(pointer, 1)
#define atomic_dec(pointer) atomic_sub(pointer, 1)
#define atomic_cmpxchg __sync_val_compare_and_swap
#define atom_add atomic_add
#define atom_and atomic_and
#define atom_or atomic_or
#define atom_xor atomic_xor
#define atom_min atomic_min
#define atom_max atomic_max
#define atom_xchg atomic_xchg
#define atom_cmpxchg atomic_cmpxchg

#define ceil __builtin_elementwise_ceil
#define copysign __builtin_elementwise_copysign
#define fabs __builtin_elementwise_abs
#define floor __builtin_elementwise_floor
#define fma __builtin_elementwise_fma
#define fmax __builtin_elementwise_maximumnum
#define fmin __builtin_elementwise_minimumnum
#define rint __builtin_elementwise_rint
#define round __builtin_elementwise_round
#define sqrt __builtin_elementwise_sqrt
#define trunc __builtin_elementwise_trunc
