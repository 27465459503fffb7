// Only a pointer that holds either space is tagged, and only where spaces are disjoint.
// RUN: offloadcc -Rpass=offload --emit-source=opencl %s -o %t.cl 2>&1 | FileCheck %s --check-prefix=REMARK --implicit-check-not='remark: {{.*}} tag'
// RUN: FileCheck %s < %t.cl
// RUN: offloadcc -Rpass=offload --emit-source=cpu_serial %s 2>&1 | FileCheck %s --check-prefix=CPU --implicit-check-not=remark:
#include <xobjects/headers/common.h>

GPUKERN void run(int *out, int which) {
  int own = 1;
  // CHECK: __global int *maybe =
  int *maybe = which ? out : 0;
  // CHECK: uint64_t either =
  // CPU: int *either =
  // REMARK: tags.c:[[@LINE+1]]:8: remark: 'either' holds pointers of more than one space, and costs a tag
  int *either = which ? &own : out;
  if (maybe)
    *maybe = *either;
}
