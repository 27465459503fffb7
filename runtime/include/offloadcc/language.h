/* offloadcc reads this before every source file. It spells the annotations as
 * ordinary code around marker functions, which the frontend looks for and which
 * no program ever calls. */
#if !defined(__OFFLOADCC__) && !defined(__ASSEMBLER__)
#pragma GCC system_header

#define __OFFLOADCC__ 1
#define __offloadcplusplus 1

/* Stands before the bodies that a parse for the host alone leaves out. */
#if defined(__OFFLOADCC_HOST_ALONE__)
#define __offloadcc_body _Pragma("offloadcc body")
#elif defined(__OFFLOADCC_PREPROCESS_ONLY__)
#define __offloadcc_body __offloadcc_body
#else
#define __offloadcc_body
#endif

#ifdef __cplusplus
#define _GPUKERN_                                                              \
  extern "C" __attribute__((annotate("offloadcc.kernel"))) __offloadcc_body
#define _GPUFUN_ inline
extern "C" {
#else
#define _GPUKERN_ __attribute__((annotate("offloadcc.kernel")))
#define _GPUFUN_ static __inline__ __attribute__((unused))
#endif

void __offloadcc_begin_block(void);
void __offloadcc_begin_map(__INT64_TYPE__ count);
int __offloadcc_next(void);
void __offloadcc_end(void);
struct offloadcc_thread *__offloadcc_started(void);
struct offloadcc_thread *__offloadcc_suspended(void);

#ifdef __cplusplus
}

/* Gives a call the type of the overload that its arguments' spaces choose. */
template <class __T> __T __offloadcc_typed() { __builtin_trap(); }
#endif

/* clang-format off */
#define __offloadcc_map(Type, index, count)                                    \
  {                                                                            \
    __offloadcc_begin_map((__INT64_TYPE__)(count));                            \
    while (__offloadcc_next()) {                                               \
      const Type index __attribute__((unused)) = __offloadcc_next();           \
      __offloadcc_body {
#define __offloadcc_end_map }} __offloadcc_end(); }
/* clang-format on */

/* What `//vectorize_over` becomes. It is no longer, so columns stay. */
#define _VECTORIZE_OVER(index, count) __offloadcc_map(int, index, count)

/* What it becomes on the line of a loop that starts or steps otherwise. */
/* clang-format off */
#define __offloadcc_stepped_map(Type, index, from, bound, step, sign, inclusive) \
  {                                                                            \
    const Type __offloadcc_first = from;                                       \
    const __INT64_TYPE__ __offloadcc_step = sign * (__INT64_TYPE__)step,       \
        __offloadcc_count =                                                    \
            ((__INT64_TYPE__)bound - (__INT64_TYPE__)__offloadcc_first +       \
             __offloadcc_step - sign * !inclusive) / __offloadcc_step;         \
    __offloadcc_map(__INT64_TYPE__, __offloadcc_turn, __offloadcc_count)       \
      const Type index __attribute__((unused)) = (__typeof__(__offloadcc_first))( \
          __offloadcc_first + __offloadcc_turn * __offloadcc_step);
#define __offloadcc_step_past(index)                                           \
  index = (__typeof__(index))(__offloadcc_first +                              \
      (__offloadcc_count > 0 ? __offloadcc_count * __offloadcc_step : 0));
/* clang-format on */

/* The keywords stay in the output of -E, so that it can be compiled. */
#ifdef __OFFLOADCC_PREPROCESS_ONLY__
#define __blockingoffload __blockingoffload
#define __offload __offload
#define __outer __outer
#else
#define __blockingoffload _Pragma("offloadcc block")
#define __offload _Pragma("offloadcc offload")
#define __outer _Pragma("offloadcc outer")
#endif

/* The output of -E holds <omp.h>, and is compiled with no search path. */
#if defined(__OFFLOADCC_PREPROCESS_ONLY__) ||                                  \
    defined(__OFFLOADCC_PREPROCESSED__)
#undef __OFFLOADCC_OPENMP_WORDS__
#endif

#include "context_words.h"
#include "device_library.h"

#endif
