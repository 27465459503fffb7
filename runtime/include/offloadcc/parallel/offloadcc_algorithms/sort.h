// A stable merge sort, whose passes go between the range and a buffer.
#ifndef __OFFLOADCC_ALGORITHMS_SORT_H
#define __OFFLOADCC_ALGORITHMS_SORT_H

#include "buffer.h"
#include "merge.h"

namespace __offloadcc {

/// Merges each two runs of `width` elements, as far as their outputs lie from
/// `begin` up to `end`. The width is a power of two.
template <class _It, class _Out, class _Compare>
void __merge_runs(_It __from, _Out __to, __index __n, __index __width,
                  __index __begin, __index __end, _Compare &__comp) {
  for (__index __left = __begin & -(2 * __width); __left < __end;
       __left += 2 * __width) {
    const __index __right = __lesser(__left + __width, __n);
    __offloadcc::__merge_part(
        __offloadcc::__at(__from, __left), __right - __left,
        __offloadcc::__at(__from, __right), __lesser(__width, __n - __right),
        __offloadcc::__at(__to, __left),
        __begin > __left ? __begin - __left : 0,
        __lesser(2 * __width, __end - __left), __comp);
  }
}

template <class _It, class _Compare>
bool __is_in_order(_It __first, __index __begin, __index __end,
                   _Compare &__comp) {
  __index __i = __begin + 1;
  while (__i < __end && !__comp(*__offloadcc::__at(__first, __i),
                                *__offloadcc::__at(__first, __i - 1)))
    ++__i;
  return __i >= __end;
}

template <class _Where, class _It, class _Compare>
void __merge_sort(_Where, __index __n, _It __first, _Compare __comp) {
  const __buffer<__value_of<_It>> __room(__n);
  auto *const __other = __room.get();
  // An even number ends in the range. If one is spare, it only copies.
  int __passes = 2;
  while ((__index(1) << __passes) < __n)
    __passes += 2;
  // The first passes stay within a part, so one map makes them all. A short
  // range is one part, since threads would not pay for its last pass.
  const int __within_part =
      __passes <= __log2_merged_at_once + 1 ? __passes : __log2_merged_at_once;
  for (int __done = 0, __next = __within_part; __done < __passes;
       __done = __next++)
    __offloadcc::__each_merged_part(
        _Where(), __n, 1 << __within_part,
        [=](__index __begin, __index __end) mutable {
          // Each two passes would leave a sorted part as it is.
          const bool __skips =
              __done == 0 &&
              __offloadcc::__is_in_order(__first, __begin, __end, __comp);
          for (int __pass = __skips ? __next & -2 : __done; __pass < __next;
               ++__pass) {
            const __index __width = __index(1) << __pass;
            if (__pass % 2 == 0)
              __offloadcc::__merge_runs(__first, __other, __n, __width, __begin,
                                        __end, __comp);
            else
              __offloadcc::__merge_runs(__other, __first, __n, __width, __begin,
                                        __end, __comp);
          }
        });
}

template <class _Maps, class _It, class _Compare>
void __offer_sort(_Maps, _It __first, _It __last, _Compare __comp) {
  if (const __index __n = __last - __first; __n > 1)
    __offloadcc::__offer_steps(typename _Maps::__vouched(), [=](auto __where) {
      __offloadcc::__merge_sort(__where, __n, __first, __comp);
    });
}

} // namespace __offloadcc

namespace std {

template <class _Policy, class _It, class _Compare>
__offloadcc::__if_offered<_Policy, void, __offloadcc::__writes<_It>>
sort(_Policy &&, _It __first, _It __last,
     _Compare __comp) __offloadcc_preferred {
  __offloadcc::__offer_sort(__offloadcc_maps_of(sort), __first, __last, __comp);
}

template <class _Policy, class _It>
__offloadcc::__if_offered<_Policy, void, __offloadcc::__writes<_It>>
sort(_Policy &&__policy, _It __first, _It __last) __offloadcc_preferred {
  std::sort(__policy, __first, __last, less<>());
}

template <class _Policy, class _It, class _Compare>
__offloadcc::__if_offered<_Policy, void, __offloadcc::__writes<_It>>
stable_sort(_Policy &&, _It __first, _It __last,
            _Compare __comp) __offloadcc_preferred {
  __offloadcc::__offer_sort(__offloadcc_maps_of(stable_sort), __first, __last,
                            __comp);
}

template <class _Policy, class _It>
__offloadcc::__if_offered<_Policy, void, __offloadcc::__writes<_It>>
stable_sort(_Policy &&__policy, _It __first, _It __last) __offloadcc_preferred {
  std::stable_sort(__policy, __first, __last, less<>());
}

} // namespace std

#endif
