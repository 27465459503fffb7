/* Each name of <liboffload>, <offloadcc/runtime.h>, <offloadcc/schedule.h> and the headers of
 * xobjects in release 0.1. Its glue calls most of <offloadcc/abi.h>. */
#include <liboffload>
#include <offloadcc/runtime.h>
#include <offloadcc/schedule.h>
#include <stdio.h>
#include <stdlib.h>
#include <xobjects/headers/atomicadd.h>
#include <xobjects/headers/common.h>

#if !__OFFLOADCC__ || !__offloadcplusplus
#error the compiler does not name itself
#endif
_Static_assert(OFFLOADCC_MIRRORED == 0 && OFFLOADCC_LENT == 1, "kinds of residence");

static int total;
struct list {
  struct list *next;
  int count, *values;
};

GPUFUN double powers(double x) {
  return POW2(x) + POW3(x) + POW4(x) + NONZERO(x) + NONZERO_TOL(x, 1.5);
}

GPUKERN void raise_all(int64_t n, GPUGLMEM double *RESTRICT x) {
  VECTORIZE_OVER(i, n);
    OFFLOADCC_SCHEDULE(lanes, 4);
    OFFLOADCC_SCHEDULE(opencl.group_size, 2);
    x[i] = powers(x[i]);
    atomicAdd(&total, 1);
  END_VECTORIZE;
}

/*gpufun*/ int twice(int x) { return 2 * x; }

/*gpukern*/ void double_all(/*gpuglmem*/ struct list * /*restrict*/ list) {
  for (int i = 0; i < list->count; i++) { //vectorize_over i list->count
    list->values[i] = twice(list->values[i]);
  } //end_vectorize
}

GPUKERN void own_threads(int *x) {
#if defined(XO_CONTEXT_CPU) && (defined(XO_CONTEXT_CPU_SERIAL) || defined(XO_CONTEXT_CPU_OPENMP))
  x[0] = x[1] = 5;
#elif defined(XO_CONTEXT_CL) || defined(XO_CONTEXT_CUDA)
  x[get_global_id(0)] = 5;                      //only_for_context opencl
  x[blockIdx.x * blockDim.x + threadIdx.x] = 5; //only_for_context cuda
#endif
}

int main(void) {
  static double x[2] = {1, 2};
  const offloadcc_residence kind = OFFLOADCC_LENT;
  offloadcc_register_memory(x, sizeof x);
  offloadcc_begin_residence(x, sizeof x, kind);
  raise_all(2, x);
  offloadcc_synchronise();
  printf("%g %g %d", x[0], x[1], total);
  offloadcc_end_residence(x);
  offloadcc_unregister_memory(x);

  int *values = calloc(2, sizeof *values);
  offloadcc_set_threads(2);
  own_threads(values);
  struct list last = {0, 2, values}, first = {&last, 0, 0};
  double_all(&last);

  struct list *head = &first;
  offloadThread_t handle = __offload suspended(head) {
    for (struct list __outer *each = head; each; each = each->next) {
      VECTORIZE_OVER(i, each->count);
        each->values[i] += 1;
      END_VECTORIZE;
    }
  };
  offloadThreadStart(handle);
  offloadThreadJoin(handle);
  printf(" %d %d", offloadcc_device_has("fp64"), offloadcc_target_has("absent", "fp64"));
  __blockingoffload { printf(" %d\n", values[1]); }
}
