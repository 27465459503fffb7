// What cannot be offloaded stays on the host's threads, and a remark says why.
// RUN: offloadcc -O2 -fopenmp --offload-parallel -Werror -Rpass=offload %s -o %t 2>&1 \
// RUN:   | grep "remark: 'omp" | sort -t: -k2n -s | FileCheck %s
// RUN: env OMP_NUM_THREADS=3 %t | FileCheck %s --check-prefix=OUT
// RUN: env OMP_NUM_THREADS=3 OFFLOADCC_TARGET=opencl %t | FileCheck %s --check-prefix=OUT
// RUN: offloadcc -O2 -fopenmp --offload-parallel --offload-targets=opencl %s -o %t.gpu
// RUN: env OMP_NUM_THREADS=3 %t.gpu | FileCheck %s --check-prefix=OUT
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 300 };
static int a[N], order[N], counter;
#pragma omp threadprivate(counter)

static int thread(void) { return omp_get_thread_num(); }
static int doubled(int x) { return 2 * x; }
int (*chosen)(int) = doubled;

static void orphan(void) {
  // CHECK: :[[@LINE+1]]:1: remark: 'omp for' stays on the host: its team is that of the function's caller
#pragma omp for
  for (int i = 0; i < N; i++)
    a[i] = thread();
}

int main(void) {
  int threads = 0, sum = 0;
  // CHECK: 'omp parallel' stays on the host: it calls 'omp_get_thread_num'
#pragma omp parallel
  orphan();
  // OUT: 0 1 2
  printf("%d %d %d\n", a[0], a[N / 2], a[N - 1]);

  // CHECK: 'omp parallel' stays on the host: its result may depend on the number of threads
#pragma omp parallel
  {
#pragma omp atomic
    threads++;
#pragma omp for
    for (int i = 0; i < N; i++)
      a[i] = i, order[i] = N - 1 - i;
  }
  // OUT: 3 threads
  printf("%d threads\n", threads);

  struct {
    int next;
  } turns = {0};
  // CHECK: 'omp parallel' stays on the host: its result may depend on the number of threads
#pragma omp parallel
  {
    int mine = 0;
#pragma omp for
    for (int i = 0; i < N; i++)
      mine += a[i];
#pragma omp critical
    a[turns.next++] = mine;
  }
  // CHECK: 'omp parallel' stays on the host: its result may depend
#pragma omp parallel reduction(+ : sum)
#pragma omp simd reduction(+ : sum)
  for (int i = 0; i < N / threads; i++)
    sum += 1;
  // OUT: 3 turns, 300
  printf("%d turns, %d\n", turns.next, sum);
  for (int i = sum = 0; i < 3; i++)
    a[i] = i;

  // CHECK: 'omp parallel' stays on the host: each of its threads prints
#pragma omp parallel
  {
    // OUT-COUNT-3: hello
    puts("hello");
    // CHECK: 'omp simd' stays on the host: it lies in a construct that does
#pragma omp simd
    for (int i = 0; i < 4; i++)
      ;
  }

  // CHECK: 'omp parallel' stays on the host: it shares out no loop
#pragma omp parallel
  counter = 0;

  // CHECK: 'omp parallel for' stays on the host: the clause 'ordered' needs the host's threads
#pragma omp parallel for ordered
  for (int i = 1; i < N; i++) {
#pragma omp ordered
    a[i] += a[i - 1];
  }
  // OUT: 44850
  printf("%d\n", a[N - 1]);

  // CHECK: 'omp parallel' stays on the host: 'omp taskloop' needs the host's threads
#pragma omp parallel
#pragma omp single
#pragma omp taskloop
  for (int i = 0; i < N; i++)
    a[i] = 0;

  // CHECK: 'omp parallel for' stays on the host: the thread-local variable 'counter'
#pragma omp parallel for
  for (int i = 0; i < N; i++)
    a[i] = ++counter;
  // OUT: 100 1
  printf("%d %d\n", a[99], a[100]);

  // Each thread has a generator of its own, which lanes would share.
  unsigned seed = 1;
  // CHECK: 'omp parallel for' stays on the host: 'seed' carries a value
#pragma omp parallel for firstprivate(seed)
  for (int i = 0; i < N; i++)
    a[i] = (seed = seed * 5 + 1) % 1000;
  // OUT: 6 31 6
  printf("%d %d %d\n", a[0], a[1], a[100]);

  // CHECK: 'omp parallel for' stays on the host: 'strtol' is called in device code
#pragma omp parallel for reduction(+ : sum)
  for (int i = 0; i < N; i++)
    sum += strtol("2", NULL, 10);

  // CHECK: 'omp parallel for' stays on the host: it makes an indirect call
#pragma omp parallel for reduction(+ : sum)
  for (int i = 0; i < N; i++)
    sum += chosen(1);

  // CHECK: remark: 'omp parallel for' stays on the host for cpu_openmp: its store to 'a'
  // CHECK: 'omp parallel for' is offloaded to opencl, cuda
#pragma omp parallel for
  for (int i = 0; i < N; i++)
    a[order[i]] = i;
  // OUT: 1200 299
  printf("%d %d\n", sum, a[0]);
}
