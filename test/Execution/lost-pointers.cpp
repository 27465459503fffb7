// A shared object is still found when its pointer is used late in a long iteration, after it has
// been kept in an object that points into itself, behind a `void *`, or in a table, or was chosen.
// RUN: %check-targets %s -- -DDEPTH=1
// RUN: %check-targets %s --targets cpu_openmp --in-order=1 -- -DDEPTH=1 -DRECURSIVE
// RUN: offloadcc++ --emit-source=cpu_openmp -DDEPTH=8 -DRECURSIVE -Rpass=offload %s -o %t.c 2>&1 \
// RUN:   | FileCheck %s
// CHECK-DAG: 'a' is a reduction
// CHECK-DAG: 'b' is a reduction
// CHECK-DAG: 'c' is a reduction
// CHECK-DAG: 'even' is a reduction
// CHECK-DAG: 'odd' is a reduction
// CHECK-DAG: 'count[0]' is a reduction
// CHECK-DAG: 'count[1]' is a reduction
// CHECK-DAG: in order{{.*}}a recursive function uses a shared object

// RUN: offloadcc++ --emit-source=opencl -DDEPTH=1 -DTOO_LONG %s -o %t.cl 2>&1 \
// RUN:   | FileCheck %s --check-prefix=LONG
// LONG: warning: {{.*}}in order{{.*}}its iteration is too large to follow
#include <cstdio>
#include <liboffload>

#define FOUR(STATEMENT) STATEMENT STATEMENT STATEMENT STATEMENT
template <int Depth> void stir(unsigned *value) {
  if constexpr (Depth == 0) {
    unsigned v = *value;
    FOUR(FOUR(v = v * 5 + 1;))
    *value = v;
  } else {
    stir<Depth - 1>(value);
    stir<Depth - 1>(value);
  }
}

struct Handle {
  unsigned *sum;
  Handle *self = this;
};
struct Context {
  unsigned *sum, value;
};
static void add(void *context) {
  *static_cast<Context *>(context)->sum += static_cast<Context *>(context)->value;
}

void add_deep(int depth, unsigned *sum, unsigned value) {
  if (depth == 0)
    *sum += value;
  else
    add_deep(depth - 1, sum, value);
}

#ifdef TOO_LONG
GPUKERN void too_long(unsigned *x, unsigned *sum) {
  VECTORIZE_OVER(i, 8);
    Handle handle{sum};
    stir<15>(&x[i]);
    *handle.sum += x[i];
  END_VECTORIZE;
}
#endif

int main() {
  unsigned a = 0, b = 0, c = 0, even = 0, odd = 0, x[8] = {1, 2, 3, 4, 5, 6, 7, 8};
  VECTORIZE_OVER(i, 8);
    Handle handle{&a};
    stir<DEPTH>(&x[i]);
    *handle.sum += x[i];
  END_VECTORIZE;
  VECTORIZE_OVER(i, 8);
    stir<DEPTH>(&x[i]);
    Context context{&b, x[i]};
    add(&context);
  END_VECTORIZE;
  VECTORIZE_OVER(i, 8);
    unsigned own = 0, *table[] = {&c, &own};
    stir<DEPTH>(&x[i]);
    own = table[x[i] % 2] == &own;
    *table[0] += x[i] + own;
  END_VECTORIZE;
  VECTORIZE_OVER(i, 8);
    stir<DEPTH>(&x[i]);
    *(x[i] % 2 ? &odd : &even) += x[i];
  END_VECTORIZE;
  std::printf("%u %u %u %u %u\n", a, b, c, even, odd);

  unsigned count[2] = {}, deep = 0;
  VECTORIZE_OVER(i, 8);
    stir<DEPTH>(&x[i]);
    count[x[i] % 3 > 0]++;
  END_VECTORIZE;
#ifdef RECURSIVE
  VECTORIZE_OVER(i, 8);
    Handle handle{&deep};
    add_deep(3, handle.sum, x[i]);
  END_VECTORIZE;
#endif
  std::printf("%u %u %u\n", count[0], count[1], deep);
}
