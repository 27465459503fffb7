// Finding where a merge of two sorted ranges stands after some of its outputs.
#ifndef __OFFLOADCC_ALGORITHMS_MERGE_PATH_H
#define __OFFLOADCC_ALGORITHMS_MERGE_PATH_H

#include "iterators.h"

namespace __offloadcc {

/// How many of the first `outputs` come from `a`, which wins ties.
template <class _ItA, class _ItB, class _Compare>
__index __taken_from_first(_ItA __a, __index __a_count, _ItB __b,
                           __index __b_count, __index __outputs,
                           _Compare &__comp) {
  __index __low = __outputs > __b_count ? __outputs - __b_count : 0;
  __index __high = __lesser(__outputs, __a_count);
  while (__low < __high) {
    const __index __middle = __low + (__high - __low) / 2;
    if (__comp(*__offloadcc::__at(__b, __outputs - __middle - 1),
               *__offloadcc::__at(__a, __middle)))
      __high = __middle;
    else
      __low = __middle + 1;
  }
  return __low;
}

} // namespace __offloadcc

#endif
