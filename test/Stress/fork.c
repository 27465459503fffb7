// RUN: offloadcc -O2 %s -o %t
// RUN: env OMP_NUM_THREADS=2 OFFLOADCC_TARGET=cpu_openmp timeout 100 %t 2>&1 | FileCheck %s --check-prefixes=CHECK,CPU
// RUN: env OFFLOADCC_TARGET=opencl timeout 100 %t 2>&1 | FileCheck %s --check-prefixes=CHECK,DEVICE -DDRIVER=OpenCL
// RUN: env OFFLOADCC_TARGET=cuda OFFLOADCC_CUDA_DRIVER=%cuda-stand-in OFFLOADCC_NVRTC=%cuda-stand-in \
// RUN:   timeout 100 %t 2>&1 | FileCheck %s --check-prefixes=CHECK,DEVICE -DDRIVER=CUDA

// CHECK:       early child: 499999500000
// CHECK-NEXT:  status 0
// CHECK-NEXT:  parent: 499999500000
// CPU-NEXT:    late child: 499999500000
// CPU-NEXT:    status 0
// DEVICE-NEXT: error: {{.*}} the [[DRIVER]] driver was started before fork, and cannot be used in the child
// DEVICE-NEXT: status 1
// CHECK-NEXT:  parent again: 499999500000

#include <liboffload>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

static void add_up(const char *who) {
  long sum = 0;
  VECTORIZE_OVER(i, 1000000);
    sum += i;
  END_VECTORIZE;
  printf("%s: %ld\n", who, sum);
}

static void in_child(const char *who) {
  if (fork() == 0) {
    add_up(who);
    _exit(0);
  }
  int status = 0;
  wait(&status);
  printf("status %d\n", WIFEXITED(status) ? WEXITSTATUS(status) : -1);
}

int main(void) {
  setbuf(stdout, NULL);
  in_child("early child");
  add_up("parent");
  in_child("late child");
  add_up("parent again");
}
