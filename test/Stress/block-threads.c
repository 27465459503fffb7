// A thread keeps the threads of its blocks, but not past its own end or a fork.
// RUN: offloadcc -O2 --offload-targets=cpu_serial %s -o %t && %t | FileCheck %s
#include <dirent.h>
#include <liboffload>
#include <pthread.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

static int sum_in_blocks(void) {
  int sum = 0, *to = &sum;
  for (int k = 1; k <= 100; k++) {
    offloadThread_t job = __offload(to, k) { *to += k; };
    offloadThreadJoin(job);
  }
  return sum;
}

static int count_threads(void) {
  DIR *tasks = opendir("/proc/self/task");
  int count = -2;
  while (readdir(tasks))
    count++;
  closedir(tasks);
  return count;
}

static void *launcher(void *unused) {
  int sum = sum_in_blocks();
  printf("%d on %d threads\n", sum, count_threads());
  return unused;
}

int main(void) {
  // CHECK: 5050 on 3 threads
  pthread_t thread;
  pthread_create(&thread, 0, launcher, 0);
  pthread_join(thread, 0);
  // The kernel lists a thread for a moment after its join.
  for (int tries = 0; tries < 10000 && count_threads() > 1; tries++)
    usleep(1000);
  // CHECK-NEXT: 5050 on 2 threads
  launcher(0);
  fflush(stdout);
  // CHECK-NEXT: 5050 on 2 threads
  // CHECK-NEXT: status 0
  int status = -1;
  if (fork() == 0)
    return launcher(0) != 0;
  wait(&status);
  printf("status %d\n", status);
}
