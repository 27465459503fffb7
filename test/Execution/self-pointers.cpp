// An object that points into itself may also hold the index's address, or a shared object's.
// RUN: %check-targets %s
#include <cstdio>
#include <liboffload>

struct Totals {
  unsigned sum, last;
};
struct Handle {
  Totals *totals;
  const int64_t *index;
  Handle *self = this;
};

// This is the user's own, whatever the library calls its product.
static _Complex double device_cmul_add(_Complex double a, _Complex double b) { return a + b; }

int main() {
  Totals totals = {};
  unsigned x[70];
  VECTORIZE_OVER(i, 70);
    Handle handle{&totals, &i};
    x[i] = *handle.index * 3;
    handle.totals->sum += x[i];
    for (unsigned k = 0; k < x[i] % 2; k++)
      handle.totals->last = i;
  END_VECTORIZE;
  _Complex double z = 1;
  VECTORIZE_OVER(i, 70);
    z = device_cmul_add(z, x[i]);
  END_VECTORIZE;
  std::printf("%u %u %g\n", totals.sum, totals.last, __real__ z);
}
