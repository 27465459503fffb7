// Open MPI sees a munmap, as it must to drop the pages from its cache of RDMA registrations.
// RUN: offloadcc -fPIC --offload-targets=cpu_serial,opencl %s -lopen-pal -o %t
// RUN: llvm-readelf --needed-libs %t | grep liboffloadcc.so
// RUN: env OFFLOADCC_TARGET=cpu_serial %t | FileCheck %s
// CHECK: released 8192 bytes

#include <stdbool.h>
#include <stdio.h>
#include <sys/mman.h>

// Open MPI installs no header for these.
typedef void release_hook(void *start, size_t size, void *data, bool from_allocator);
extern char opal_memory_base_framework[];
int opal_init_util(int *count, char ***words);
int opal_mem_hooks_init(void);
int opal_mem_hooks_register_release(release_hook *hook, void *data);
int mca_base_framework_open(void *framework, int flags);

static void *volatile pages;
static volatile size_t released;

static void on_release(void *start, size_t size, void *data, bool from_allocator) {
  if (start == pages)
    released = size;
}

int main(int count, char **words) {
  opal_init_util(&count, &words);
  opal_mem_hooks_init();
  mca_base_framework_open(opal_memory_base_framework, 0);
  opal_mem_hooks_register_release(on_release, NULL);
  int *values = pages = mmap(NULL, 8192, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  __blockingoffload { *values = 1; }
  munmap(values, 8192);
  printf("released %zu bytes\n", released);
}
