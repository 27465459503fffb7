// One mapping that the kernel lists in pieces, as it does a large NumPy array after madvise.
// RUN: %check-targets %s --targets cpu_serial,cpu_openmp,opencl
#include <liboffload>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>
GPUKERN void reverse(int n, const int *order, const int *from, int *to) {
  VECTORIZE_OVER(i, n);
    to[i] = from[order[i]];
  END_VECTORIZE;
}
enum { N = 1 << 20 };
int order[N], to[N];
int main(void) {
  int *from = (int *)syscall(SYS_mmap, 0, 4 * N, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  madvise(from + 1024, 4 * N - 4096, MADV_DONTFORK);
  for (int i = 0; i < N; i++) from[i] = i + 1, order[i] = N - 1 - i;
  reverse(N, order, from, to);
  printf("%d %d\n", to[0], to[N - 1]);
}
