// Device code shares the host's OpenMP library, whichever that is, and leaves its threads as they were.

// RUN: offloadcc --offload-targets=cpu_openmp -O2 -D_GNU_SOURCE -frounding-math -c %s -o %t.o
// RUN: gcc -fopenmp -c %S/Inputs/host_team.c -o %t.gnu.o
// RUN: offloadcc %t.o %t.gnu.o -l:libgomp.so.1 -lm -o %t.gnu
// RUN: offloadcc -fopenmp %t.o %S/Inputs/host_team.c -lm -o %t.llvm
// RUN: env OMP_NUM_THREADS=2 timeout 100 %t.gnu | FileCheck %s
// RUN: env OMP_NUM_THREADS=2 timeout 100 %t.llvm | FileCheck %s
// RUN: env OMP_NUM_THREADS=2 OMP_PROC_BIND=true timeout 100 %t.gnu | FileCheck %s
// RUN: offloadcc --offload-targets=cpu_openmp -O1 -fopenmp -D_GNU_SOURCE -frounding-math -S -emit-llvm -include %S/Inputs/host_team.c %s -o %t.ll
// RUN: offloadcc -fopenmp %t.ll -lm -o %t.joined && env OMP_NUM_THREADS=2 timeout 100 %t.joined | FileCheck %s
// RUN: llvm-readelf -d %t.gnu | not grep libomp

// CHECK:      threads: 2, then 3
// CHECK-NEXT: one pool: 1
// CHECK-NEXT: inside the host's region: 3 maps on 1 thread each, loop covered 1
// CHECK-NEXT: upward on 3 threads, and then on 0 of the host's
// CHECK-NEXT: flagged: 1, then 0, and in 0 of the host's threads
// CHECK-NEXT: flushed: 0, then 1
// CHECK-NEXT: errno kept: 1
// CHECK-NEXT: child: 3 threads, upward on 3
// CHECK-NEXT: grandchild: 3 threads, upward on 3
// CHECK-NEXT: trapped: 1

#include <errno.h>
#include <fenv.h>
#include <liboffload>
#include <omp.h>
#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>
#include <xmmintrin.h>

int sum_over_host_team(int (*each)(void));
int threads_in_process(void);

GPUKERN void team_size(int *size) {
#ifdef XO_CONTEXT_CPU_OPENMP
  VECTORIZE_OVER(i, 1000);
    if (i == 999) *size = omp_get_num_threads();
  END_VECTORIZE;
#endif
}

GPUKERN void divide(const double *by, double *quotients) {
#ifdef XO_CONTEXT_CPU_OPENMP
#pragma omp parallel
  quotients[omp_get_thread_num()] = 1 / by[omp_get_thread_num()];
#endif
}

GPUKERN void orphaned_loop(int *visits) {
#pragma omp for schedule(dynamic)
  for (int i = 0; i < 100; i++) visits[i]++;
}

static int size(void) {
  int size = 0;
  team_size(&size);
  return size;
}

static int visits[100];
static int share_a_loop(void) { return orphaned_loop(visits), 0; }
static int is_upward(void) { return fegetround() == FE_UPWARD; }
static int has_divided_by_zero(void) { return fetestexcept(FE_DIVBYZERO) != 0; }

static int threads_that_round_up(void) {
  double q[3];
  fesetround(FE_UPWARD);
  divide((double[]){3, 3, 3}, q);
  fesetround(FE_TONEAREST);
  return (q[0] > 0x1.5555555555555p-2) + (q[1] > 0x1.5555555555555p-2) + (q[2] > 0x1.5555555555555p-2);
}

static int flags_after(double divisor_of_a_worker) {
  double q[3];
  feclearexcept(FE_ALL_EXCEPT);
  divide((double[]){1, 1, divisor_of_a_worker}, q);
  return has_divided_by_zero();
}

static int worker_flushes(unsigned mode) {
  double q[3];
  _MM_SET_FLUSH_ZERO_MODE(mode);
  divide((double[]){1, 1, 0x1.8p1023}, q);
  _MM_SET_FLUSH_ZERO_MODE(_MM_FLUSH_ZERO_OFF);
  return q[2] == 0;
}

static int in_child(void) {
  if (fork() == 0) return omp_set_num_threads(3), 1;
  wait(NULL);
  return 0;
}

int main(void) {
  setbuf(stdout, NULL);
  const int first = size();
  omp_set_num_threads(3);
  printf("threads: %d, then %d\n", first, size());
  sum_over_host_team(is_upward);
  printf("one pool: %d\n", threads_in_process() == 3);

  sum_over_host_team(share_a_loop);
  int covered = 1;
  for (int i = 0; i < 100; i++) covered &= visits[i] == 1;
  printf("inside the host's region: %d maps on 1 thread each, loop covered %d\n",
         sum_over_host_team(size), covered);

  const int upward = threads_that_round_up();
  printf("upward on %d threads, and then on %d of the host's\n", upward, sum_over_host_team(is_upward));
  const int raised = flags_after(0), stale = flags_after(1);
  printf("flagged: %d, then %d, and in %d of the host's threads\n", raised, stale,
         sum_over_host_team(has_divided_by_zero));
  printf("flushed: %d, then %d\n", worker_flushes(_MM_FLUSH_ZERO_OFF), worker_flushes(_MM_FLUSH_ZERO_ON));
  errno = EXDEV;
  size();
  printf("errno kept: %d\n", errno == EXDEV);

  if (in_child()) {
    printf("child: %d threads, upward on %d\n", size(), threads_that_round_up());
    if (in_child()) printf("grandchild: %d threads, upward on %d\n", size(), threads_that_round_up());
    _exit(0);
  }

  if (fork() == 0) {
    omp_set_num_threads(3);
    size();
    feenableexcept(FE_DIVBYZERO);
    _exit(flags_after(0));
  }
  int status = 0;
  wait(&status);
  printf("trapped: %d\n", WIFSIGNALED(status) && WTERMSIG(status) == SIGFPE);
}
