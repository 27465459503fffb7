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
/* `if (__offloadcc_offer(what)) A else B` is a block A that a target may
 * decline. The host then runs B. */
int __offloadcc_offer(const char *what);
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

/* The bound of a loop as an integer. `i < 2.5` is `i < 3`, and `i <= 2.5` is
 * `i <= 2`. */
#define __offloadcc_is_real(value) (__builtin_classify_type(value) == 8)
#define __offloadcc_whole(bound, round)                                        \
  (__INT64_TYPE__) __builtin_choose_expr(__offloadcc_is_real(bound),           \
                                         __builtin_##round(bound), bound)

/* What it becomes on the line of a loop that starts or steps otherwise. `sign`
 * is that of `step`, which stands in each iteration so that a constant shows.
 */
/* clang-format off */
#define __offloadcc_stepped_map(Type, index, from, test, bound, round, size, step, sign, inclusive) \
  {                                                                            \
    const Type __offloadcc_first = from;                                       \
    const __typeof__(+bound) __offloadcc_bound = bound;                        \
    __extension__ _Static_assert(                                              \
        !__offloadcc_is_real(size + __offloadcc_first),                        \
        "the index and the step of a '//vectorize_over' loop must be integers"); \
    if (__offloadcc_first test __offloadcc_bound) {                            \
      const __INT64_TYPE__ __offloadcc_count =                                 \
          (sign * (__offloadcc_whole(__offloadcc_bound, round) -               \
                   (__INT64_TYPE__)__offloadcc_first) - !inclusive) /          \
              (sign * step) + 1;                                               \
      __offloadcc_map(__INT64_TYPE__, __offloadcc_number, __offloadcc_count)   \
        const Type index __attribute__((unused)) = (__typeof__(__offloadcc_first))( \
            (__INT64_TYPE__)__offloadcc_first + __offloadcc_number * step);
#define __offloadcc_step_past(index, step)                                     \
      index = (__typeof__(index))(__offloadcc_first + __offloadcc_count * step); \
    } else { index = __offloadcc_first;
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
#ifdef __cplusplus
#include "device_library_cxx.h"
#endif

#endif
