// RUN: offloadcc -Rpass=offload -c %s -o %t.o 2>&1 | FileCheck %s
// RUN: offloadcc --emit-ir %s | offloadcc-opt --check --split-launches --add-transfers > %t.ir
// RUN: FileCheck %s --check-prefix=ALL < %t.ir
// RUN: offloadcc-opt --prune-transfers %t.ir | FileCheck %s --check-prefix=PRUNED

#include <xobjects/headers/common.h>

// CHECK: remarks.c:[[@LINE+2]]:{{.*}} remark: transfer of 'out': nothing copied in, bytes [0, 8 * n) copied out
// CHECK: remark: transfer of 'in': bytes [4, 4 * n + 8) copied in, nothing copied out
GPUKERN void differences(int64_t n, double *out, float *in) {
  VECTORIZE_OVER(i, n);
  out[i] = in[i + 2] - in[i + 1];
  END_VECTORIZE;
}
// ALL: (host @differences
// ALL: (allocate "out" %out {{.*}}UNBOUNDED
// ALL: (copy-in %out{{.*}} :follows :follows-written
// ALL: (launch
// ALL: (copy-out %in
// ALL: (free %in

// PRUNED: (host @differences
// PRUNED-NOT: (copy-in %out
// PRUNED: (copy-in %in (int i64 4)
// PRUNED: (launch
// PRUNED: (copy-out %out (int i64 0){{.*}} :overwritten
// PRUNED-NOT: (copy-out %in
// PRUNED: (free %in

struct node {
  struct node *next;
  int value;
};
// CHECK: remark: transfer of 'list': all copied in, all copied out
// CHECK: remark: transfer of 'list': all that its pointers lead to is copied in and out
GPUKERN void clear(struct node *list) {
  for (; list; list = list->next)
    list->value = 0;
}
