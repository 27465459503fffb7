// Local objects do not hide the ranges that move. At -O0 the author's functions stay.
// RUN: %check-targets %s -- -std=c++20
// RUN: offloadcc++ -std=c++20 -O2 -Rpass=offload --offload-targets=opencl -c %s -o %t.o 2>&1 | FileCheck %s
// RUN: offloadcc++ -std=c++20 -O0 --emit-source=opencl %s | FileCheck %s --check-prefix=WRITTEN
// WRITTEN: /* at(const View &, int, int)
#include <algorithm>
#include <cstdio>
#include <span>
#include <xobjects/headers/common.h>

struct View {
  int *data, pitch;
};
static int &at(const View &view, int row, int column) { return view.data[row * view.pitch + column]; }

// CHECK-DAG: transfer of 'matrix': bytes [4, 16 * n - 8) copied in, nothing copied out
// CHECK-DAG: transfer of 'column': nothing copied in, bytes [0, 4 * n) copied out
GPUKERN void pick(int n, int *matrix, int *column) {
  View from = {matrix, 4}, to = {column, 1};
  VECTORIZE_OVER(i, n);
    at(to, i, 0) = at(from, i, 1);
  END_VECTORIZE;
}

// CHECK-DAG: transfer of 'pairs': bytes [0, 8 * n) copied in, nothing copied out
// CHECK-DAG: transfer of 'sums': nothing copied in, bytes [0, 4 * n) copied out
GPUKERN void add(int n, const int *pairs, int *sums) {
  VECTORIZE_OVER(i, n);
    std::span<const int> pair(pairs + 2 * i, 2);
    auto store = [&](int value) { sums[i] = value; };
    store(pair[0] + pair[1]);
  END_VECTORIZE;
}

// A variable that a branch or a loop assigns gives no range.
// CHECK-DAG: transfer of 'table': all copied in, nothing copied out
// CHECK-DAG: transfer of 'near': bytes [{{.*}}, 4 * n) copied in, nothing copied out
GPUKERN void look(int n, const int *table, const int *near, int *out) {
  VECTORIZE_OVER(i, n);
    long k = i;
    k = std::min<long>(k + 1, n - 1);
    long other = k;
    if (near[k] % 2)
      other += 100;
    out[i] = table[other];
  END_VECTORIZE;
}

int main() {
  int *x = new int[400], *y = new int[400]();
  for (int i = 0; i < 400; i++)
    x[i] = i * 37 % 101;
  pick(50, x, y), add(50, x, y + 60), look(50, x, x, y + 120);
  for (int i = 0; i < 180; i++)
    std::printf("%d\n", y[i]);
}
