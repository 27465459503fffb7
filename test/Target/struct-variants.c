// A struct is duplicated by the spaces of its pointers, and costs no tag.
// RUN: offloadcc -Rpass=offload --emit-source=opencl %s -o %t.cl 2>&1 | FileCheck %s --check-prefix=REMARK --implicit-check-not=tag
// RUN: FileCheck %s < %t.cl
#include <xobjects/headers/common.h>

// CHECK:      struct View_local {
// CHECK-NEXT:   {{^ +}}int *data{{.*}};
// CHECK:      struct View_outer {
// CHECK-NEXT:   __global int *data;
struct View {
  int *data;
};

// CHECK: static int first{{.*}}(View_local *view)
// CHECK: static int first{{.*}}(View_outer *view)
// REMARK: remark: duplicated 'first(struct View *)' with view: local to {data: local}
// REMARK: remark: duplicated 'first(struct View *)' with view: local to {data: outer}
static int first(struct View *view) { return view->data[0]; }

// CHECK: View_local near = {&own};
// CHECK: View_outer far = {out};
GPUKERN void run(int *out) {
  int own = 1;
  struct View near = {&own}, far = {out};
  out[1] = first(&near) + first(&far);
}
