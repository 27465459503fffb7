#include "records.h"

struct Hidden {
  double value;
};
static Hidden secret = {100};
const Hidden *hidden = &secret;

double reveal(const Hidden *hidden) { return hidden->value; }

double weigh(const Derived *item, const Hidden *hidden) {
  auto times = [item](unsigned factor) { return double(item->weight * factor); };
  return times(item->flags.low) + times(item->flags.high) + reveal(hidden);
}

std::complex<double> turn(std::complex<double> z) { return z * std::complex<double>(0, 1); }
