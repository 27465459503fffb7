// Mapped memory of every kind is found, through an argument and through a pointer in data.
// RUN: %check-targets %s --targets opencl,cuda -- -pthread

// The same where a sandbox denies process_vm_readv, and the kernel answers no query about one address.
// RUN: offloadcc --offload-targets=cpu_serial,opencl -pthread %s -o %t
// RUN: env OFFLOADCC_TARGET=cpu_serial %t > %t.expected
// RUN: env OFFLOADCC_TARGET=opencl %t sandboxed | diff %t.expected -

// Other libraries' hooks must see these calls.
// RUN: llvm-nm -D --defined-only %build/lib/liboffloadcc.so > %t.symbols && grep -w malloc %t.symbols
// RUN: not grep -wE 'mmap|mmap64|mremap|munmap|mprotect|shmat|shmdt|madvise|brk|sbrk' %t.symbols

#define _GNU_SOURCE
#include <errno.h>
#include <liboffload>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <pthread.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/shm.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { PAGE = 4096, SIZE = 4 * PAGE, COUNT = SIZE / sizeof(int), BOTH = PROT_READ | PROT_WRITE };

// Neither kernel has a range that can be proved.
GPUKERN void direct(int *middle, const int *places) {
  VECTORIZE_OVER(i, 2);
    middle[places[i]] *= 3;
  END_VECTORIZE;
}

GPUKERN void in_data(int **rows, const int *places) {
  VECTORIZE_OVER(i, 2);
    rows[i][places[i]] += 5;
  END_VECTORIZE;
}

static void use(const char *kind, int *values) {
  static const int places[] = {-COUNT / 2, COUNT / 2 - 1};
  int **rows = calloc(2, sizeof *rows);
  rows[0] = rows[1] = values + COUNT / 2;
  values[0] = 1, values[COUNT - 1] = 2;
  direct(rows[0], places);
  in_data(rows, places);
  printf("%s: %d %d\n", kind, values[0], values[COUNT - 1]);
  free(rows);
}

static int *anonymous(size_t size, int access) {
  return mmap(0, size, access, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
}

static int *of_file(int file, size_t size, size_t mapped) {
  if (ftruncate(file, size) != 0)
    abort();
  return mmap(0, mapped, BOTH, MAP_SHARED, file, 0);
}

static void *beside_a_stack(void *unused) {
  use("beside a thread's stack and heap", anonymous(SIZE, BOTH));
  return unused;
}

static void enter_sandbox(void) {
  struct sock_filter rules[] = {
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_process_vm_readv, 2, 0),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_ioctl, 1, 0),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM)};
  struct sock_fprog filter = {sizeof rules / sizeof *rules, rules};
  if (prctl(PR_SET_NO_NEW_PRIVS, 1L, 0L, 0L, 0L) || prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter))
    abort();
}

int main(int count, char **words) {
  if (count > 1)
    enter_sandbox();
  use("plain", anonymous(SIZE, BOTH));
  use("write-only", anonymous(SIZE, PROT_WRITE));
  use("remapped", mremap(anonymous(PAGE, BOTH), PAGE, SIZE, MREMAP_MAYMOVE));

  int *reserved = anonymous(1L << 36, PROT_NONE) + (1 << 30);
  mprotect(reserved, SIZE, BOTH);
  use("part of a reservation", reserved);

  int *pieces = anonymous(SIZE, BOTH);
  madvise(pieces + COUNT / 2, PAGE, MADV_DONTFORK);
  use("in pieces", pieces);
  mprotect(pieces + COUNT / 4, PAGE, PROT_NONE);
  use("around a guard page", pieces);

  const int segment = shmget(IPC_PRIVATE, SIZE, 0600);
  int *attached = shmat(segment, 0, 0);
  shmctl(segment, IPC_RMID, 0);
  use("System V", attached);

  use("longer than its file", of_file(memfd_create("short", 0), SIZE, 2 * SIZE));
  // Not every kernel has secret memory.
  const int secret = syscall(SYS_memfd_secret, 0);
  use("secret", of_file(secret >= 0 ? secret : memfd_create("open", 0), SIZE, SIZE));

  pthread_t thread;
  pthread_create(&thread, 0, beside_a_stack, 0);
  pthread_join(thread, 0);
}
