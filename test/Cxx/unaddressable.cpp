// In C++ `?:` gives an lvalue, also of what has no address, or no aligned one.
// RUN: %check-targets %s
#include "Inputs/trace.h"

struct Bits {
  int low : 3, high : 7;
};
struct __attribute__((packed)) Packed {
  char tag;
  int low, high;
};

int main() {
  run(CASE {
        Bits bits{i % 3, 5};
        t.add('b', i % 2 ? bits.low : bits.high);
        t.add('c', (t.add(','), i % 2 ? bits.low : bits.high));
        t.add('s', bits.low ?: bits.high);
      },
      CASE {
        Packed packed{0, 1, 2};
        t.add('p', i % 2 ? packed.low : packed.high);
      });
}
