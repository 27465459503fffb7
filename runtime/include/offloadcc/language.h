/* offloadcc reads this before every source file. It spells the annotations as
 * ordinary code around marker functions, which the frontend looks for and which
 * no program ever calls. */
#if !defined(__OFFLOADCC__) && !defined(__ASSEMBLER__)
#pragma GCC system_header

#define __OFFLOADCC__ 1
#define __offloadcplusplus 1

#ifdef __cplusplus
#define _GPUKERN_ extern "C" __attribute__((annotate("offloadcc.kernel")))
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

#ifdef __cplusplus
}
#endif

/* clang-format off */
#define __offloadcc_map(Type, index, count)                                    \
  {                                                                            \
    __offloadcc_begin_map((__INT64_TYPE__)(count));                            \
    while (__offloadcc_next()) {                                               \
      const Type index __attribute__((unused)) = __offloadcc_next();           \
      {
#define __offloadcc_end_map }} __offloadcc_end(); }
/* clang-format on */

/* What `//vectorize_over` becomes. It is no longer, so columns stay. */
#define _VECTORIZE_OVER(index, count) __offloadcc_map(int, index, count)

#define __blockingoffload _Pragma("offloadcc block")

#include "context_words.h"
#include "device_library.h"

#endif
