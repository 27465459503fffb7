#include "records.h"

#include <cstdio>
#include <xobjects/headers/common.h>

extern const Hidden *hidden;

int main() {
  static Derived items[40];
  for (int i = 0; i < 40; i++) items[i].weight = i;
  const Hidden *secret = hidden;
  double total = 0, last = 0;
  __blockingoffload {
    VECTORIZE_OVER(i, 40);
      items[i].flags.low = i, items[i].flags.high = 9;
      auto turned = [&] { return turn({weigh(&items[i], secret), 1}); };
      total += turned().imag();
      last = turned().real() * i;
    END_VECTORIZE;
  }
  std::printf("%g %g %u\n", total, last, items[39].flags.low);
}
