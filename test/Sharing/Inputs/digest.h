// Makes up data, and prints one number for each large array.
#include <stdio.h>
#include <xobjects/headers/atomicadd.h>

// Enough iterations for a CPU to cut a brief map into parts, of which the last is shorter.
#ifndef N
#define N 40003
#endif

static inline unsigned mixed(unsigned i) {
  i = (i + 1) * 2654435761u;
  i = (i ^ i >> 15) * 2246822519u;
  return i ^ i >> 13;
}

static inline void show(const char *name, const void *data, size_t bytes) {
  unsigned long digest = 0;
  for (size_t k = 0; k < bytes; k++)
    digest = (digest ^ ((const unsigned char *)data)[k]) * 1099511628211ul + 1;
  printf("%s: %016lx\n", name, digest);
}

#define SHOW(array) show(#array, &(array), sizeof(array))
// Runs a call, and shows the array that it changes.
#define AFTER(call, array) (call, show(#call, &(array), sizeof(array)))
#define FILL(array, value)                                                                         \
  for (int i = 0; i < (int)(sizeof(array) / sizeof *(array)); i++)                                 \
  (array)[i] = (value)
