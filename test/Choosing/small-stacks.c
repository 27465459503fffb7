// Neither a driver's compiler nor the runtime overflows the stack of a small thread or a coroutine.
// RUN: offloadcc -O2 %s -o %t
// DEFINE: %{cold} = env POCL_KERNEL_CACHE=0
// RUN: %{cold} %t
// RUN: %{cold} OFFLOADCC_TARGET=opencl POCL_DEVICES=basic %t
// RUN: %{cold} OFFLOADCC_TARGET=opencl sh -c 'ulimit -s 64 && exec %t'
// RUN: %with-cuda %t
#include <assert.h>
#include <liboffload>
#include <pthread.h>
#include <stdlib.h>
#include <ucontext.h>

enum { SIZE = 24 << 10 };

GPUKERN void add(int n, int *x) {
  VECTORIZE_OVER(i, n);
    x[i] += i;
  END_VECTORIZE;
}

static void *launch(void *unused) {
  int x[8] = {[7] = 1};
  add(8, x);
  assert(x[7] == 8);
  return 0;
}

int main(void) {
  pthread_attr_t small;
  pthread_attr_init(&small);
  assert(pthread_attr_setstacksize(&small, SIZE) == 0);
  pthread_t thread;
  assert(pthread_create(&thread, &small, launch, 0) == 0);
  pthread_join(thread, 0);

  ucontext_t back, coroutine;
  getcontext(&coroutine);
  coroutine.uc_stack = (stack_t){.ss_sp = malloc(SIZE), .ss_size = SIZE};
  coroutine.uc_link = &back;
  makecontext(&coroutine, (void (*)(void))launch, 0);
  swapcontext(&back, &coroutine);
  launch(0);
}
