/* Xsuite's annotations. Under any other compiler they give the sequential
 * program. */
#ifndef XOBJECTS_COMMON_H
#define XOBJECTS_COMMON_H

#include <math.h>
#include <stdint.h>

#include "../../offloadcc/schedule.h"

#ifdef __OFFLOADCC__

#include <offloadcc/runtime.h>

#define GPUKERN _GPUKERN_
#define GPUFUN _GPUFUN_
#define VECTORIZE_OVER(index, count) __offloadcc_map(int64_t, index, count)
#define END_VECTORIZE __offloadcc_end_map

#else

#if !defined(XO_CONTEXT_CPU) && !defined(XO_CONTEXT_CUDA) &&                   \
    !defined(XO_CONTEXT_CL)
#define XO_CONTEXT_CPU
#ifndef XO_CONTEXT_CPU_OPENMP
#define XO_CONTEXT_CPU_SERIAL
#endif
#endif

#ifdef __cplusplus
#define GPUKERN extern "C"
#define GPUFUN inline
#else
#define GPUKERN
#define GPUFUN static inline
#endif

/* clang-format off */
#define VECTORIZE_OVER(index, count)                                           \
  {                                                                            \
    const int64_t offloadcc_count = (int64_t)(count);                          \
    for (int64_t index = 0; index < offloadcc_count; index++) {
#define END_VECTORIZE }}
/* clang-format on */

#endif

#define GPUGLMEM
#define RESTRICT __restrict

#define POW2(x) ((x) * (x))
#define POW3(x) ((x) * (x) * (x))
#define POW4(x) ((x) * (x) * (x) * (x))
#define NONZERO(x) ((x) != 0.0)
#define NONZERO_TOL(x, tolerance) (fabs(x) > (tolerance))

#endif
