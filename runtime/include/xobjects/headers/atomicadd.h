/* atomicAdd(pointer, value) for the 8- to 64-bit integers, float and double.
 * It returns the old value. */
#ifndef XOBJECTS_ATOMICADD_H
#define XOBJECTS_ATOMICADD_H

#include "common.h"

#ifdef __OFFLOADCC__
#pragma GCC system_header
#define OFFLOADCC_ATOMIC_ADD __attribute__((annotate("offloadcc.atomic_add")))
#else
#define OFFLOADCC_ATOMIC_ADD
#endif

#define OFFLOADCC_DEFINE_ATOMIC_ADD(Type, name)                                \
  static inline OFFLOADCC_ATOMIC_ADD Type name(volatile Type *pointer,         \
                                               Type value) {                   \
    Type old, sum;                                                             \
    __atomic_load(pointer, &old, __ATOMIC_RELAXED);                            \
    do                                                                         \
      sum = (Type)(old + value);                                               \
    while (!__atomic_compare_exchange(pointer, &old, &sum, 1,                  \
                                      __ATOMIC_RELAXED, __ATOMIC_RELAXED));    \
    return old;                                                                \
  }

#define OFFLOADCC_ATOMIC_TYPES(X)                                              \
  X(char, c8)                                                                  \
  X(signed char, i8)                                                           \
  X(unsigned char, u8)                                                         \
  X(short, i16)                                                                \
  X(unsigned short, u16)                                                       \
  X(int, i32)                                                                  \
  X(unsigned, u32)                                                             \
  X(long, i64)                                                                 \
  X(unsigned long, u64)                                                        \
  X(long long, ill)                                                            \
  X(unsigned long long, ull)                                                   \
  X(float, f32)                                                                \
  X(double, f64)

#ifdef __cplusplus

#define OFFLOADCC_OVERLOAD(Type, suffix)                                       \
  OFFLOADCC_DEFINE_ATOMIC_ADD(Type, atomicAdd)
extern "C++" {
OFFLOADCC_ATOMIC_TYPES(OFFLOADCC_OVERLOAD)
}

#else

#define OFFLOADCC_FUNCTION(Type, suffix)                                       \
  OFFLOADCC_DEFINE_ATOMIC_ADD(Type, atomicAdd_##suffix)
OFFLOADCC_ATOMIC_TYPES(OFFLOADCC_FUNCTION)

#define OFFLOADCC_ASSOCIATION(Type, suffix) , Type : atomicAdd_##suffix
#define atomicAdd(pointer, value)                                              \
  _Generic (*(pointer)OFFLOADCC_ATOMIC_TYPES(OFFLOADCC_ASSOCIATION))(pointer,  \
                                                                     value)

#endif

#endif
