// At -O0 the emitted source has the author's calls, each to the duplicate for its spaces.
// RUN: offloadcc -O0 --emit-source=opencl %s | FileCheck %s
// RUN: offloadcc -O0 --emit-source=cuda %s | FileCheck %s
// RUN: offloadcc++ -x c++ -O0 --emit-source=opencl %s | FileCheck %s
// CHECK: int func_outer_local({{(__global )?}}int *x, int *y) {
// CHECK-NEXT: return *x + *y;
// CHECK: int func_local_outer(int *x, {{(__global )?}}int *y) {
// CHECK: int func_local_local(int *x, int *y) {
// CHECK: = func_outer_local(a, b) + func_local_outer(b, a) + func_local_local(b, b);

// RUN: offloadcc++ -x c++ -O0 --emit-source=cpu_openmp %s | FileCheck %s --check-prefix=CPU
// CPU: = func({{.*}}) + func({{.*}}) + func(b, b);
#include <liboffload>

int func(int *x, int *y) { return *x + *y; }

int total(int *a) {
  int sum;
  __blockingoffload {
    int two = 2, *b = &two;
    sum = func(a, b) + func(b, a) + func(b, b);
  }
  return sum;
}
