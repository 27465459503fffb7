// Each kernel moves only what it must. An array has 16 KiB.
// RUN: %check-targets %s
// RUN: %if !gpu %{ env OFFLOADCC_TARGET=opencl OFFLOADCC_TRACE=%t.json %t.targets/offloaded %}
// RUN: %if !gpu %{ %python %S/Inputs/traffic.py %t.json | FileCheck %s %}

#include <cstdio>
#include <liboffload>
#include <malloc.h>
#include <vector>

using Array = std::vector<long>;
constexpr int Length = 2048;

// CHECK: triad: 32 KiB in, 16 KiB out
GPUKERN void triad(int n, long *out, const long *a, long *b) {
  VECTORIZE_OVER(i, n);
  out[i] = a[i] + 3 * b[i];
  END_VECTORIZE;
}

// CHECK: either_branch: 16 KiB in, 16 KiB out
GPUKERN void either_branch(size_t n, long *out, const long *a) {
  VECTORIZE_OVER(i, n);
  if (a[i] % 3) {
    out[i] = 1;
    continue;
  }
  out[i] = 2;
  END_VECTORIZE;
}

// CHECK: sometimes: 32 KiB in, 16 KiB out
GPUKERN void sometimes(int n, long *out, const long *a) {
  VECTORIZE_OVER(i, n);
  if (a[i] % 3)
    out[i] = 7;
  END_VECTORIZE;
}

// CHECK: slice: 8 KiB in, 8 KiB out
GPUKERN void slice(long *large, int from, int to) {
  for (int i = from; i < to; ++i)
    large[i] += i;
}

struct Pair {
  int first, second;
};
// CHECK: rows: 0 KiB in, 16 KiB out
GPUKERN void rows(int height, int width, Pair *out) {
  VECTORIZE_OVER(y, height);
  for (int x = 0; x < width; ++x) {
    Pair &cell = out[y * width + x];
    cell.first = 0;
    cell.second = x;
    cell.first += y;
  }
  END_VECTORIZE;
}

// CHECK: collapsed: 0 KiB in, 16 KiB out
GPUKERN void collapsed(int height, int width, long *out) {
  VECTORIZE_OVER(y, height);
  VECTORIZE_OVER(x, width);
  out[y * width + x] = x - y;
  END_VECTORIZE;
  END_VECTORIZE;
}

// CHECK: temporary: 16 KiB in, 32 KiB out
GPUKERN void temporary(int n, int steps, long *a, long *between) {
  for (int step = 0; step < steps; ++step) {
    VECTORIZE_OVER(i, n);
    between[i] = a[i] + 1;
    END_VECTORIZE;
    VECTORIZE_OVER(i, n);
    a[i] = (i ? between[i - 1] : 0) + between[i];
    END_VECTORIZE;
  }
}

// CHECK: sum: 8 KiB in, 0 KiB out
GPUKERN long sum(int n, const long *a) {
  long total = 0;
  VECTORIZE_OVER(i, n);
  total += a[i];
  END_VECTORIZE;
  return total;
}

struct Model {
  Array weights, results, unused;
  long weight(size_t i) const {
    if (i % 2)
      return -weights[i];
    return weights[i];
  }
};
// CHECK: members: 16 KiB in, 16 KiB out
GPUKERN void members(Model &model) {
  VECTORIZE_OVER(i, model.results.size());
  model.results[i] = model.weight(i);
  END_VECTORIZE;
}

struct View {
  long *first;
  struct {
    unsigned value;
  } length;
};
static void negate(View view, size_t i) { view.first[i] = -view.first[i]; }
// The range shows once the copied struct is taken apart.
// CHECK: by_value: 8 KiB in, 8 KiB out
GPUKERN void by_value(View view) {
  VECTORIZE_OVER(i, view.length.value);
  negate(view, i);
  END_VECTORIZE;
}

// CHECK: nested: 32 KiB in, 0 KiB out
GPUKERN void nested(const std::vector<Array> &table, long *out) {
  VECTORIZE_OVER(i, table.size());
  out[i] = table[i][i + 5];
  END_VECTORIZE;
}

long onlyRead[Length], onlyWritten[Length];
// CHECK: globals: 16 KiB in, 16 KiB out
GPUKERN void globals() {
  VECTORIZE_OVER(i, Length);
  onlyWritten[Length - 1 - i] = onlyRead[i] + i;
  END_VECTORIZE;
}

// CHECK: scratch_block: 16 KiB in, 16 KiB out
static void scratch(Array &a) {
  long room[Length];
  __blockingoffload {
    VECTORIZE_OVER(i, Length);
    room[i] = a[i];
    END_VECTORIZE;
    VECTORIZE_OVER(i, Length);
    a[i] = room[Length - 1 - i];
    END_VECTORIZE;
  }
}

static void show(const long *values, size_t count = Length) {
  unsigned long hash = 0;
  for (size_t i = 0; i < count; ++i)
    hash = hash * 31 + values[i];
  std::printf("%lx\n", hash);
}

// A heap block is longer than was asked for. The scan for pointers reads its
// tail too, and would follow what the block's last owner left there.
template <typename T> static void clearTail(const std::vector<T> &items) {
  void *volatile block = const_cast<T *>(items.data());
  const size_t size = malloc_usable_size(block);
  for (size_t i = items.size() * sizeof(T); i < size; ++i)
    static_cast<char *>(block)[i] = 0;
}

int main() {
  Array a(Length), b(Length, 5), out(Length), large(64 * Length, 1);
  for (int i = 0; i < Length; ++i)
    a[i] = onlyRead[i] = i * 7 % 101;
  triad(Length, out.data(), a.data(), b.data());
  show(out.data());
  either_branch(Length, out.data(), a.data());
  show(out.data());
  sometimes(Length, out.data(), a.data());
  show(out.data());
  slice(large.data(), 50000, 51024);
  show(large.data(), large.size());
  std::vector<Pair> pairs(Length);
  rows(32, 64, pairs.data());
  std::printf("%d %d\n", pairs[1000].first, pairs[1000].second);
  collapsed(64, 32, out.data());
  show(out.data());
  temporary(Length, 2, a.data(), b.data());
  show(a.data());
  show(b.data());
  std::printf("%ld\n", sum(1024, large.data() + 49900));
  Model model{a, out, large};
  members(model);
  show(model.results.data());
  by_value({out.data() + 7, {1024}});
  show(out.data());
  const std::vector<Array> table{a, b};
  clearTail(table);
  for (const Array &row : table)
    clearTail(row);
  nested(table, out.data());
  show(out.data());
  globals();
  show(onlyWritten);
  scratch(a);
  show(a.data());
}
