// A runtime that comes in by dlopen has seen no allocation. A pointer to one is
// an error, also where the loop that follows it could go on for ever.
// RUN: offloadcc -DLIBRARY -shared -fPIC --offload-targets=opencl,cuda %s -o %t.so
// RUN: gcc %s -o %t
// DEFINE: %{cuda} = env OFFLOADCC_TARGET=cuda OFFLOADCC_CUDA_DRIVER=%cuda-stand-in OFFLOADCC_NVRTC=%cuda-stand-in
// RUN: not env OFFLOADCC_TARGET=opencl timeout 120 %t %t.so ring 2>&1 | FileCheck %s
// RUN: not %{cuda} timeout 120 %t %t.so ring 2>&1 | FileCheck %s
// RUN: not %{cuda} timeout 120 %t %t.so jumps 2>&1 | FileCheck %s

// CHECK: last node at [[NODE:0x[0-9a-f]+]]
// CHECK: error: {{.*}}late-library.c:{{.*}} followed the pointer [[NODE]], {{.*}}offloadcc_register_memory

struct node {
  struct node *next;
  int value;
};

#ifdef LIBRARY
void ring(struct node *head) {
  __blockingoffload(head) {
    for (struct node *each = head->next; each != head; each = each->next)
      ++each->value;
  };
}

void jumps(struct node *head) {
  __blockingoffload(head) {
    struct node *each = head;
  again:
    ++each->value;
    if ((each = each->next))
      goto again;
  };
}
#else
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(int count, char **arguments) {
  // The host reads the first link for the device, and would find its mapping.
  struct node *last = calloc(1, sizeof *last), second = {last, 0},
              head = {&second, 0};
  if (strcmp(arguments[2], "ring") == 0)
    last->next = &head;
  printf("last node at %p\n", (void *)last);
  void *library = dlopen(arguments[1], RTLD_NOW);
  ((void (*)(struct node *))dlsym(library, arguments[2]))(&head);
}
#endif
