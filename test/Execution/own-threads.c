// RUN: %check-targets %s

// A kernel that indexes its own threads, in the words of each context.
#include "Inputs/results.h"
#include "xobjects/headers/atomicadd.h"

#ifdef __OFFLOADCC__
#include <offloadcc/runtime.h>
#else
#define offloadcc_set_threads(count)
#endif

#ifdef XO_CONTEXT_CPU_OPENMP
#include <omp.h>
#endif

enum { N = 300 };

static void visit(int *values, int *visits, long index) {
  int own = index % 7;
  values[index] += own * own + 1;
  atomicAdd(visits, 1);
}

GPUKERN void by_thread(int n, int *values, int *visits) {
#if defined(XO_CONTEXT_CL)
  const long index = get_global_id(0);
  if (index < n)
#elif defined(XO_CONTEXT_CUDA)
  const long index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index < n)
#else
#ifdef XO_CONTEXT_CPU_OPENMP
#pragma omp parallel for
#endif
  for (long index = 0; index < n; index++)
#endif
    visit(values, visits, index);
}

// The thread's number comes from a helper, and each thread takes several elements.
static void find_place(long *thread, long *threads) {
#if defined(XO_CONTEXT_CL)
  *thread = get_group_id(0) * get_local_size(0) + get_local_id(0);
  *threads = get_global_size(0);
#elif defined(XO_CONTEXT_CUDA)
  *thread = blockIdx.x * blockDim.x + threadIdx.x;
  *threads = gridDim.x * blockDim.x;
#elif defined(XO_CONTEXT_CPU_OPENMP)
  *thread = omp_get_thread_num();
  *threads = omp_get_num_threads();
#else
  *thread = 0;
  *threads = 1;
#endif
}

GPUKERN void by_stride(int n, int *values, int *visits) {
#ifdef XO_CONTEXT_CPU_OPENMP
#pragma omp parallel
#endif
  {
    long thread, threads;
    find_place(&thread, &threads);
    for (long index = thread; index < n; index += threads)
      visit(values, visits, index);
  }
}

int main(void) {
  static int values[N];
  int visits = 0;
  offloadcc_set_threads(N - 3);
  by_thread(N - 3, values, &visits);
  offloadcc_set_threads(5);
  by_thread(5, values, &visits);
  by_stride(N - 1, values, &visits);
  PRINT_INTEGERS(values, N);
  printf("%d\n", visits);
}
