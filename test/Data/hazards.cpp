// Programs that a careless pruning of transfers, or hoisting of loads, breaks.
// RUN: %check-targets %s

#include <cstdint>
#include <cstdio>
#include <cstring>
#include <liboffload>
#include <utility>
#include <vector>

static int data[400];
static void show(const char *name) {
  unsigned hash = 0;
  for (int &value : data) {
    hash = hash * 31 + value;
    value = 3 * int(&value - data) + 1;
  }
  std::printf("%s %x\n", name, hash);
}

GPUKERN void twice(int n, int *out, const int *in) {
  VECTORIZE_OVER(i, n);
  out[i] = 2 * in[i];
  END_VECTORIZE;
}
GPUKERN void write_then_read(int *first, const int *second, int *out) {
  first[0] = 5;
  first[1] = 6;
  *out = second[0] + second[1];
}
GPUKERN void leaves_early(int n, int *out, int stop) {
  for (int i = 0; i < n; ++i) {
    if (i == stop)
      return;
    out[i] = 0;
  }
}
GPUKERN void jumps_over(int *out, int skip) {
  if (skip)
    goto end;
  out[0] = 0;
end:
  out[1] = out[0];
}
GPUKERN void cases(int *out, int which) {
  switch (which) {
  case 0:
    out[0] = 0;
    [[fallthrough]];
  case 1:
    out[1] = 0;
  }
}
GPUKERN void maybe_never(int times, int *buffer, int *out) {
  for (int k = 0; k < times; ++k)
    buffer[0] = k;
  *out = buffer[0];
  buffer[0] = 9;
}
GPUKERN void rectangle(int height, int width, int pitch, int *out) {
  for (int y = 0; y < height; ++y)
    for (int x = 0; x < width; ++x)
      out[y * pitch + x] = x;
}
GPUKERN void negative_sizes(int height, int width, int *out) {
  for (int y = 0; y < height; ++y)
    for (int x = 0; x < width; ++x)
      out[y * width + x] = x;
}
GPUKERN void wraps(uint8_t from, int n, int *out) {
  for (int i = 0; i < n; ++i)
    out[uint8_t(from + i)] = -i;
}
GPUKERN void huge_limit(size_t limit, int *out) {
  for (size_t i = 0; i < limit; ++i) {
    if (out[i] > 100)
      break;
    out[i] = 0;
  }
}
GPUKERN void backwards(int n, int stride, int *out) {
  for (int i = n - 1; i >= 0; --i)
    out[i * stride] = i;
}
GPUKERN void between(int *first, int *last) {
  first[0] = int(last - first);
  last[-1] = first < last;
}
GPUKERN void right_operand(int *out, int run) {
  auto set = [&] { return out[0] = 1; };
  out[1] = run && set();
}

struct Holder {
  int *values;
  int count;
};
GPUKERN void repoints(Holder *a, Holder *b, int *elsewhere) {
  a->values = elsewhere;
  b->values[0] = -1;
}
GPUKERN void recounts(Holder *holder, int *count) {
  *count = 2;
  for (int i = 0; i < holder->count; ++i)
    holder->values[i] = -2;
}
static void mark(Holder copy) { copy.values[copy.count] = -5; }
GPUKERN void recounts_copy(Holder *holder, int *count) {
  *count = 7;
  mark(*holder);
}
GPUKERN void by_bytes(Holder *holder, char *to, const char *from) {
  for (size_t i = 0; i < sizeof(int *); ++i)
    to[i] = from[i];
  holder->values[0] = -3;
}
GPUKERN void swaps(Holder &a, Holder &b, int steps) {
  for (int step = 0; step < steps; ++step) {
    VECTORIZE_OVER(i, 10);
    a.values[i] = b.values[i] + 1;
    END_VECTORIZE;
    std::swap(a.values, b.values);
  }
}
GPUKERN void unless_invalid(Holder **holder, int valid, int *out) {
  *out = valid ? (*holder)->values[0] : -4;
}
GPUKERN void through_integer(int *out) {
  int *next = reinterpret_cast<int *>(reinterpret_cast<uintptr_t>(out) + 8);
  *next += out[0];
}
struct __attribute__((packed)) Packed {
  char tag;
  int *values;
};
GPUKERN void unaligned(Packed *list, int which, int *same) {
  list[which].values[7] += same[0];
}

int main() {
  show("start");
  twice(100, data, data), show("in place");
  twice(0, nullptr, nullptr), twice(-5, data, data), show("empty");
  write_then_read(data, data + 1, data + 9), show("overlap");
  leaves_early(100, data, 40), show("return");
  jumps_over(data, 1), show("goto");
  cases(data, 1), cases(data + 5, 2), show("switch");
  maybe_never(0, data + 3, data), show("no trips");
  rectangle(5, 7, 10, data), show("pitch");
  negative_sizes(-3, -4, data), show("negative");
  wraps(250, 20, data), show("wrap");
  huge_limit(SIZE_MAX, data), huge_limit(SIZE_MAX / 2, data + 9), show("limit");
  backwards(10, -3, data + 200), backwards(10, 2, data), show("backwards");
  between(data + 2, data + 400), show("between");
  right_operand(data + 4, 0), show("short circuit");

  Holder a{data, 50}, b{data + 100, 50};
  repoints(&a, &a, data + 30), show("repoint");
  recounts(&a, &a.count), show("recount");
  recounts_copy(&a, &a.count), show("recount a copy");
  by_bytes(&a, reinterpret_cast<char *>(&a), reinterpret_cast<char *>(&b));
  show("bytes");
  a.values = data;
  swaps(a, b, 3), show("swap");
  std::printf("%d\n", a.values == data + 100);
  Holder *wild = reinterpret_cast<Holder *>(0x7123456789a0), *null = nullptr;
  unless_invalid(&wild, 0, data), unless_invalid(&null, 0, data + 1);
  show("invalid");
  through_integer(data + 5), show("integer");
  std::vector<int> heap(20, 4);
  Packed packed{0, heap.data()};
  unaligned(&packed, 0, heap.data());
  std::printf("%d\n", heap[7]);
}
