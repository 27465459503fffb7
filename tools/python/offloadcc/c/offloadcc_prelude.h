/* Stands before the source that xobjects generates. */

/* A stock build has these from Python.h. */
#include <assert.h>
#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#ifndef XO_CONTEXT_CPU
/* OpenCL and CUDA have this built in. */
#include <stdbool.h>
#else
#include <ctype.h>
#include <unistd.h>
#include <wchar.h>
#endif
#ifdef OFFLOADCC_WITH_OPENMP
#include <omp.h>
#endif

#ifdef OFFLOADCC_HOST_OPENMP
#undef XO_CONTEXT_CPU_SERIAL
#define XO_CONTEXT_CPU_OPENMP 1
#endif

#include <xobjects/headers/common.h>

#ifdef __cplusplus
#define OFFLOADCC_LINKAGE extern "C"
#define OFFLOADCC_AS(Type, pointer) (Type)(pointer)
#else
#define OFFLOADCC_LINKAGE
#define OFFLOADCC_AS(Type, pointer) (void *)(pointer)
#endif

/* A line's source has dozens of kernels, of which one is called. They become
 * helpers of the entries that follow the source. In C's host code, an inline
 * function would have no definition for a call that is not inlined. */
#undef _GPUKERN_
#if defined(OFFLOADCC_HOST_CODE) && !defined(__cplusplus)
#define _GPUKERN_
#elif defined(OFFLOADCC_CALLS_HOST)
#define _GPUKERN_ static __inline__
#else
#define _GPUKERN_ OFFLOADCC_LINKAGE __inline__
#endif

#ifdef OFFLOADCC_HOST_CODE
#define OFFLOADCC_ENTRY OFFLOADCC_LINKAGE
#else
#define OFFLOADCC_ENTRY                                                        \
  OFFLOADCC_LINKAGE __attribute__((annotate("offloadcc.kernel")))
#endif

#if defined(OFFLOADCC_HOST_CODE) || defined(OFFLOADCC_THREAD_MAPS)
#undef __offloadcc_map
#undef __offloadcc_end_map
/* clang-format off */
#define __offloadcc_end_map }}
#if defined(XO_CONTEXT_CPU)
#define __offloadcc_map(Type, index, count)                                    \
  { for (Type index = 0; index < (count); index++) {
#elif defined(XO_CONTEXT_CL)
#define __offloadcc_map(Type, index, count)                                    \
  { Type index = get_global_id(0); if (index < (count)) {
#else
#define __offloadcc_map(Type, index, count)                                    \
  { Type index = blockDim.x * blockIdx.x + threadIdx.x; if (index < (count)) {
#endif
/* clang-format on */
#endif

#if defined(__cplusplus) && !defined(restrict)
#define restrict __restrict
#endif
