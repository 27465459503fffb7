// Copying the bytes of a local address stores it, whether or not the device reads it back.
// RUN: not offloadcc -c %s -o %t.o 2>&1 | FileCheck %s
#include <string.h>

/*gpukern*/ void keep(int **slot) {
  int own = 1;
  int *near = &own;
  // CHECK: escape-by-memcpy.c:[[@LINE+1]]:3: error: address of local 'own' is stored in outer memory
  memcpy(slot, &near, sizeof near);
}
