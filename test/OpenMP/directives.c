// Every directive and clause of device code, on each OpenMP library. No call of LLVM's is left.

// RUN: offloadcc --offload-targets=cpu_openmp -O2 -c %s -o %t.o
// RUN: llvm-nm -u %t.o | FileCheck %s --check-prefix=SYMBOLS --implicit-check-not=__kmpc --implicit-check-not=' omp_'
// SYMBOLS: offloadcc_openmp_team_run
// RUN: offloadcc %t.o -Wl,--no-as-needed -l:libgomp.so.1 -o %t.gnu
// RUN: offloadcc %t.o -Wl,--no-as-needed -l:libomp.so.5 -o %t.llvm
// RUN: env OMP_NUM_THREADS=3 OMP_SCHEDULE=static,5 %t.gnu | FileCheck %s
// RUN: env OMP_NUM_THREADS=3 OMP_SCHEDULE=dynamic,2 %t.llvm | FileCheck %s
// RUN: env OMP_NUM_THREADS=11 OMP_SCHEDULE=guided %t.gnu | FileCheck %s
// RUN: env OMP_NUM_THREADS=1 %t.llvm | FileCheck %s

// RUN: offloadcc --offload-targets=cpu_openmp -O0 -g -fsanitize=address,undefined -fno-sanitize-recover=all %s -o %t.checked
// RUN: env OMP_NUM_THREADS=3 OMP_SCHEDULE=static %t.checked | FileCheck %s
// RUN: offloadcc --offload-targets=cpu_openmp -O0 -fsanitize=memory %s -o %t.memory
// RUN: env OMP_NUM_THREADS=2 %t.memory | FileCheck %s
// RUN: offloadcc --offload-targets=cpu_openmp -O1 -S %s -o %t.s && offloadcc %t.s -o %t.assembled
// RUN: env OMP_NUM_THREADS=2 %t.assembled | FileCheck %s

// CHECK: schedules: 0 wrong
// CHECK: teams: 1 1 3 3 1 5 8
// CHECK: exclusion: 3000 3000 3000 3000 1 1 2
// CHECK: captured: 420

#include <liboffload>
#include <omp.h>
#include <stdio.h>

#define PRAGMA(...) _Pragma(#__VA_ARGS__)
#define LOOP(Index, ...)                                                                           \
  PRAGMA(omp for __VA_ARGS__ lastprivate(last) reduction(+ : sum))                                 \
  for (Index i = 0; i < n; i++) {                                                                  \
    sum += i + 1;                                                                                  \
    last = i;                                                                                      \
  }                                                                                                \
  PRAGMA(omp single) {                                                                             \
    *wrong += sum != n * (n + 1) / 2 || (n && last != n - 1);                                      \
    sum = last = 0;                                                                                \
  }
#define LOOPS(...)                                                                                 \
  LOOP(int, __VA_ARGS__) LOOP(unsigned, __VA_ARGS__) LOOP(long, __VA_ARGS__)                       \
  LOOP(unsigned long, __VA_ARGS__)

GPUKERN void schedules(int n, int *wrong) {
#ifdef XO_CONTEXT_CPU_OPENMP
  long sum = 0, last = 0;
  int visits[200] = {0};
#pragma omp parallel
  {
    LOOPS(schedule(static))
    LOOPS(schedule(dynamic))
    LOOP(int, schedule(static, 7))
    LOOP(int, schedule(static, 2000000000))
    LOOP(int, schedule(dynamic, 7))
    LOOP(int, schedule(guided))
    LOOP(int, schedule(auto))
    LOOP(int, schedule(runtime))
    // A fast thread is many loops ahead of a slow one.
    for (int round = 0; round < 100; round++) {
#pragma omp for schedule(dynamic) collapse(2) nowait
      for (int i = 0; i < n; i++)
        for (int k = 0; k < 2; k++) {
#pragma omp parallel for schedule(dynamic) if (k)
          for (int inner = 0; inner < 2; inner++) atomicAdd(&visits[i], 1);
        }
    }
  }
  for (int i = 0; i < n; i++) *wrong += visits[i] != 400;
#endif
}

GPUKERN void teams(int no, int *seen) {
#ifdef XO_CONTEXT_CPU_OPENMP
#pragma omp parallel num_threads(7) if (no)
  seen[0] = omp_get_num_threads(), seen[1] = omp_get_level();
  omp_set_num_threads(3);
  int start = 5, sum = 0;
#pragma omp parallel firstprivate(start) reduction(+ : sum)
  {
    sum += omp_get_thread_num();
#pragma omp master
    seen[2] = omp_get_num_threads(), seen[4] = omp_in_parallel(), seen[5] = start++;
  }
  seen[3] = sum;
#pragma omp parallel num_threads(start + 3)
#pragma omp single nowait
  seen[6] = omp_get_num_threads();
#endif
}

GPUKERN void exclusion(int *counts) {
#ifdef XO_CONTEXT_CPU_OPENMP
  omp_lock_t lock;
  struct {
    omp_nest_lock_t lock;
    long after;
  } nest = {.after = 1};
  omp_init_lock_with_hint(&lock, omp_sync_hint_none);
  omp_init_nest_lock(&nest.lock);
#pragma omp parallel num_threads(3)
  {
    for (int i = 0; i < 1000; i++) {
#pragma omp critical
      counts[0]++;
#pragma omp atomic
      counts[1]++;
      omp_set_lock(&lock);
      counts[2]++;
      omp_unset_lock(&lock);
      omp_set_nest_lock(&nest.lock);
      counts[6] = omp_test_nest_lock(&nest.lock);
      counts[3]++;
      omp_unset_nest_lock(&nest.lock);
      omp_unset_nest_lock(&nest.lock);
    }
#pragma omp barrier
#pragma omp single
    counts[4] += counts[0] == 3000;
  }
  counts[5] = nest.after;
  omp_destroy_lock(&lock);
  omp_destroy_nest_lock(&nest.lock);
#endif
}

#define FIVE(X, p) X(p##0) X(p##1) X(p##2) X(p##3) X(p##4)
#define TWENTY(X) FIVE(X, a) FIVE(X, b) FIVE(X, c) FIVE(X, d)
#define DECLARE(name) double name = ++count;
#define WEIGH(name) part += name == ++place ? name : 0;

GPUKERN void captured(int *total) {
#ifdef XO_CONTEXT_CPU_OPENMP
  int count = 0;
  TWENTY(DECLARE)
#pragma omp parallel num_threads(2)
  {
    int part = 0, place = 0;
    TWENTY(WEIGH)
    atomicAdd(total, part);
  }
#endif
}

int main(void) {
  int wrong = 0, s[7] = {0}, c[7] = {0}, total = 0;
  for (int n = 0; n < 200; n = 3 * n + 1) schedules(n, &wrong);
  printf("schedules: %d wrong\n", wrong);
  teams(0, s);
  printf("teams: %d %d %d %d %d %d %d\n", s[0], s[1], s[2], s[3], s[4], s[5], s[6]);
  exclusion(c);
  printf("exclusion: %d %d %d %d %d %d %d\n", c[0], c[1], c[2], c[3], c[4], c[5], c[6]);
  captured(&total);
  printf("captured: %d\n", total);
}
