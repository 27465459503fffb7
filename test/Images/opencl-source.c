// What OpenCL C says for the sake of particular drivers.

// RUN: offloadcc --emit-source=opencl %s | FileCheck %s --check-prefix=PLAIN \
// RUN:   --implicit-check-not=vec_type_hint
// PLAIN: static inline void fill_iteration
// PLAIN: __kernel void fill_launch1_once(
// PLAIN: if (offloadcc_thread_is_below(i, count))

// RUN: offloadcc --emit-source=opencl -DTAGS %s | FileCheck %s --check-prefix=TAGS
// TAGS: __kernel __attribute__((vec_type_hint(int4))) void fill(

// RUN: offloadcc --emit-source=opencl -DPRINTS %s | FileCheck %s --check-prefix=PRINTS
// PRINTS: {{^}}void fill_iteration

// The source needs no extension of Clang's, and a kernel takes a struct that holds a bool.
// RUN: offloadcc --emit-source=opencl -DTAGS %s | clang -xcl -cl-std=CL1.2 -pedantic-errors -fsyntax-only -

#include <liboffload>
#include <stdio.h>

GPUKERN void fill(int64_t n, int *x) {
  VECTORIZE_OVER(i, n);
#ifdef TAGS
    int own = 1, *either = i % 2 ? &own : x + i;
    x[i] = *either + 1;
#elif defined(PRINTS)
    printf("%d\n", x[i]);
#else
    x[i] = 1;
#endif
  END_VECTORIZE;
}

typedef struct {
  _Bool wanted;
  int count;
} Request;

GPUKERN void answer(Request request, int *x) { *x = request.wanted ? request.count : 0; }
