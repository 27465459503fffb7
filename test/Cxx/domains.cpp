// A domain narrows what indirect calls may lead to, in the block's helpers too.
// RUN: %check-targets %s
// RUN: offloadcc++ --offload-targets=cpu_openmp,opencl -DOUTSIDE %s -o %t
// RUN: env OFFLOADCC_TARGET=cpu_openmp not %t 2>&1 | FileCheck %s
// RUN: env OFFLOADCC_TARGET=opencl not %t 2>&1 | FileCheck %s
#include <cstdio>
#include <liboffload>

struct Shape {
  virtual ~Shape() = default;
  virtual int sides() const { return 0; }
  virtual int sides(int extra) const { return extra; }
};
struct Square : Shape {
  int sides() const override { return 4; }
  int sides(int extra) const override { return 4 + extra; }
};
template <int N, int M> struct Polygon : Shape {
  int sides() const override { return N + M; }
};
// Left in, this one would make the blocks recursive.
struct Nested : Shape {
  int sides() const override { return inner->sides(); }
  const Shape *inner = nullptr;
} nested;

static int twice(int x) { return 2 * x; }
static int thrice(int x) { return 3 * x; }
static int (*scales[])(int) = {twice, thrice};

// CHECK: error: {{.*}}domains.cpp:[[@LINE+1]]:{{[0-9]+}}: this call leads to a function that is not in the block's domain
static int count(const Shape &shape) { return shape.sides(); }

int main() {
  Square square;
  Polygon<2, 3> pentagon;
  const Shape *shapes[] = {&square, &pentagon};
  int got[3] = {};
  __blockingoffload [Square::sides this, Polygon<2, 3>::sides, thrice] (shapes) {
    Square own;
    got[0] = count(*shapes[0]) + 10 * count(*shapes[1]) + 100 * count(own);
    got[1] = scales[1](shapes[0]->sides(1));
  };
  int *out = got + 2;
  offloadThreadJoin(__offload [Square::sides] (shapes, out) { *out = count(*shapes[0]); });
  std::printf("%d %d %d\n", got[0], got[1], got[2]);
#ifdef OUTSIDE
  __blockingoffload [Square::sides] { got[0] = count(*shapes[1]); }
#endif
}
