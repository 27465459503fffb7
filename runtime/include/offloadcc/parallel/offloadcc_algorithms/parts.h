// Cutting a range into consecutive parts.
#ifndef __OFFLOADCC_ALGORITHMS_PARTS_H
#define __OFFLOADCC_ALGORITHMS_PARTS_H

#include "threads.h"

namespace __offloadcc {

/// The parts depend on the length alone, so every target and any number of
/// threads group an operator's applications in the same way. Each part but the
/// first has at least two elements, and there is always a first.
struct __parts {
  __index __length, __size, __count;

  /// A short range may still be much work, so by default it gets about 64
  /// parts. One thread combines their results, so there are at most 4,096.
  explicit __parts(__index __n, __index __least = 2) : __length(__n) {
    __size = __least + __lesser(__n / 64, 512) + __n / 4096;
    while (__n > __size && __n % __size == 1)
      ++__size;
    __count = __n > 0 ? (__n - 1) / __size + 1 : 1;
  }

  __index __begin(__index __part) const { return __part * __size; }
  __index __end(__index __part) const {
    return __lesser(__begin(__part) + __size, __length);
  }
};

} // namespace __offloadcc

#endif
