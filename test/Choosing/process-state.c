// Calls leave the process as they found it, whatever runs them and whatever the driver does.
// RUN: %make-gpus && offloadcc -O2 %s -lm -o %t
// DEFINE: %{cold} = env POCL_KERNEL_CACHE=0
// RUN: %{cold} %t
// RUN: %{cold} OFFLOADCC_TARGET=opencl %t
// RUN: %{cold} OFFLOADCC_TARGET=opencl POCL_DEVICES=basic %t
// RUN: env OFFLOADCC_TARGET=opencl OCL_ICD_VENDORS=rusticl.icd RUSTICL_ENABLE=llvmpipe %t
// RUN: %with-cuda OFFLOADCC_TARGET=cuda %t
// RUN: %with-gpus RUDE=1 OFFLOADCC_TARGET=opencl %t
#define _GNU_SOURCE
#include <assert.h>
#include <errno.h>
#include <fenv.h>
#include <glob.h>
#include <liboffload>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct state {
  void (*handlers[NSIG])(int);
  stack_t alternate;
  char blocked[NSIG];
  int error, rounding, traps, flags;
};

static void survey(struct state *into) {
  memset(into, 0, sizeof *into);
  into->error = errno;
  into->rounding = fegetround();
  into->traps = fegetexcept();
  into->flags = fetestexcept(FE_ALL_EXCEPT);
  sigset_t mask;
  sigprocmask(SIG_BLOCK, 0, &mask);
  for (int number = 1; number < NSIG; number++) {
    struct sigaction action = {0};
    sigaction(number, 0, &action);
    into->handlers[number] = action.sa_handler;
    into->blocked[number] = sigismember(&mask, number);
  }
  sigaltstack(0, &into->alternate);
  errno = into->error;
}

static void expect_other_threads_to_block(int number) {
  glob_t threads;
  assert(glob("/proc/self/task/*/status", 0, 0, &threads) == 0);
  for (size_t k = 0; k < threads.gl_pathc; k++) {
    FILE *status = fopen(threads.gl_pathv[k], "r");
    char line[256];
    int id = 0;
    unsigned long blocked;
    while (status && fgets(line, sizeof line, status))
      if (!sscanf(line, "Pid: %d", &id) && sscanf(line, "SigBlk: %lx", &blocked) && id != getpid())
        assert(blocked >> (number - 1) & 1);
  }
}

static void divided(int number) { _exit(0); }
static void ignore(int number) {}

int main(void) {
  setenv("OMP_NUM_THREADS", "1", 1);
  signal(SIGUSR1, ignore);
  signal(SIGCHLD, SIG_IGN);
  sigset_t mask;
  sigemptyset(&mask);
  sigaddset(&mask, SIGUSR2);
  sigprocmask(SIG_BLOCK, &mask, 0);
  signal(SIGFPE, divided);
  feraiseexcept(FE_UNDERFLOW);
  feenableexcept(FE_INVALID | FE_DIVBYZERO);
  errno = ENOTTY;

  static int x[100000];
  struct state before, after;
  survey(&before);
#define LEAVES_NO_MARK(...)                                                                        \
  __VA_ARGS__;                                                                                     \
  survey(&after);                                                                                  \
  assert(memcmp(&before, &after, sizeof before) == 0)
  LEAVES_NO_MARK(offloadcc_device_has("fp64"));
  LEAVES_NO_MARK(offloadcc_begin_residence(x, sizeof x, OFFLOADCC_LENT));
  for (int n = 10; n <= 100000; n *= 10000) {
    VECTORIZE_OVER(i, n);
      x[i]++;
    END_VECTORIZE;
    LEAVES_NO_MARK();
  }
  LEAVES_NO_MARK(offloadcc_end_residence(x));
  assert(x[0] == 2 && x[99999] == 1);
  expect_other_threads_to_block(SIGTERM);
  expect_other_threads_to_block(SIGUSR1);

  volatile int zero = 0;
  return 1 + abs(7 / zero);
}
