// Data that the CPU cannot read either is an error, and never zeros.
// RUN: offloadcc --offload-targets=opencl %s -o %t
// RUN: not %t short 2>&1 | FileCheck %s --check-prefix=SHORT
// RUN: not %t closed 2>&1 | FileCheck %s --check-prefix=CLOSED
// RUN: not %t followed 2>&1 | FileCheck %s --check-prefix=FOLLOWED

#define _GNU_SOURCE
#include <liboffload>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

// SHORT: error: {{.*}}unreadable.c:[[@LINE+2]]:{{.*}} cannot read 'in' at 0x{{.*}}000, though it is mapped
// CLOSED: error: {{.*}}unreadable.c:[[@LINE+1]]:{{.*}} 'in' points to 0x{{.*}}, which is in no memory
GPUKERN void copy(int n, int *out, const int *in) {
  VECTORIZE_OVER(i, n);
    out[i] = in[i];
  END_VECTORIZE;
}

// FOLLOWED: error: {{.*}}unreadable.c:{{.*}} the device followed the pointer
GPUKERN void gather(int n, int *out, int **rows) {
  VECTORIZE_OVER(i, n);
    out[i] = *rows[i];
  END_VECTORIZE;
}

int main(int count, char **words) {
  static int out[2048];
  const int file = memfd_create("one page", 0);
  if (ftruncate(file, 4096) != 0)
    return 0;
  int *in = mmap(0, 8192, words[1][0] == 'c' ? PROT_NONE : PROT_READ, MAP_SHARED, file, 0);
  int **rows = calloc(2, sizeof *rows);
  rows[0] = in, rows[1] = in + 1500;
  if (words[1][0] == 'f')
    gather(2, out, rows);
  else
    copy(1000, out, in + 500);
}
