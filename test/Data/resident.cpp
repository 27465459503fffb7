// Data that stays on the device between calls. An array has 16 KiB.
// RUN: %check-targets %s
// RUN: %if !gpu %{ env OFFLOADCC_TARGET=opencl OFFLOADCC_TRACE=%t.json %t.targets/offloaded %}
// RUN: %if !gpu %{ %python %S/Inputs/traffic.py %t.json | FileCheck %s %}

#include <cstdio>
#include <liboffload>
#include <vector>

#ifndef __OFFLOADCC__
void offloadcc_begin_residence(const void *, size_t, offloadcc_residence) {}
void offloadcc_end_residence(const void *) {}
void offloadcc_synchronise() {}
#endif

using Array = std::vector<long>;
constexpr int Length = 2048;

static void add(long *to, const long *from, int n) {
  VECTORIZE_OVER(i, n);
  to[i] += from[i];
  END_VECTORIZE;
}
// Both go in once. The host changes two pages of one.
// CHECK: mirrored: 40 KiB in, 48 KiB out
GPUKERN void mirrored(long *to, const long *from) { add(to, from, Length); }
// CHECK: lent: 32 KiB in, 0 KiB out
// CHECK: resident data: 0 KiB in, {{[0-9]+}} KiB out
GPUKERN void lent(long *to, const long *from) { add(to, from, Length); }
// The buffer grows under the resident array, which does not move again.
// CHECK: with_large: 256 KiB in, 0 KiB out
GPUKERN void with_large(long *to, const long *large) {
  VECTORIZE_OVER(i, Length);
  to[i] += large[16 * i] + large[16 * i + 15];
  END_VECTORIZE;
}
GPUKERN void fill(long *to, int n, long value) {
  for (int i = 0; i < n; ++i)
    to[i] = value;
}
GPUKERN void anywhere(long *to, const int *where) { to[*where] += 1000; }
struct Link {
  long *to;
};
GPUKERN void point(Link *links, long *first, long *second) {
  links[0].to = first + 3;
  links[1].to = second + 4;
}
GPUKERN void follow(Link *links, int n) {
  for (int i = 0; i < n; ++i)
    ++*links[i].to;
}

static void show(const long *values, int count = Length) {
  unsigned long hash = 0;
  for (int i = 0; i < count; ++i)
    hash = hash * 31 + values[i];
  std::printf("%lx\n", hash);
}

int main() {
  Array a(Length, 1), b(Length, 2), large(16 * Length + 16, 3);
  {
    const offloadcc::resident first(a), second(b);
    for (int step = 0; step < 3; ++step) {
      mirrored(a.data(), b.data());
      show(a.data());
      b[512 * step] = 50;
    }
  }
  {
    const offloadcc::resident first(a, OFFLOADCC_LENT), second(b, OFFLOADCC_LENT);
    for (int step = 0; step < 5; ++step)
      lent(a.data(), b.data());
    offloadcc_synchronise();
    show(a.data());
    with_large(a.data(), large.data());
  }
  show(a.data());

  // Part of the stack is lent, and a call reaches all of it.
  long stack[64] = {};
  offloadcc_begin_residence(stack + 8, 16 * sizeof(long), OFFLOADCC_LENT);
  fill(stack + 4, 10, 7);
  stack[0] = 1;
  const int where = 9;
  anywhere(stack, &where);
  offloadcc_synchronise();
  show(stack, 64);
  stack[10] = -1;
  fill(stack + 20, 10, 8);
  anywhere(stack + 1, &where);
  offloadcc_end_residence(stack + 8);
  show(stack, 64);

  // Pointers that only the device has stored so far are followed.
  std::vector<Link> links(2);
  {
    const offloadcc::resident kept(links, OFFLOADCC_LENT), also(b);
    point(links.data(), a.data(), b.data());
    follow(links.data(), 2);
  }
  std::printf("%ld %ld %d\n", a[3], b[4], links[1].to == &b[4]);
}
