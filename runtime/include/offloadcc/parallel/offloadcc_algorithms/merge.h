// Merging two sorted ranges, in parts of the output.
#ifndef __OFFLOADCC_ALGORITHMS_MERGE_H
#define __OFFLOADCC_ALGORITHMS_MERGE_H

#include "merge_path.h"
#include "offer.h"

#include <functional>

namespace __offloadcc {

/// A part has 512 outputs, which pay for its two binary searches.
constexpr int __log2_merged_at_once = 9;

/// Calls `body(begin, end)` for each part of `size` outputs, of `n` in all.
template <class _Where, class _Body>
void __each_merged_part(_Where, __index __n, __index __size, _Body __body) {
  _Where::__each_part((__n + __size - 1) / __size, [=](__index __part) mutable {
    __body(__part * __size, __lesser((__part + 1) * __size, __n));
  });
}

/// A CPU cannot predict this choice, so it is best made without a branch.
template <class _Out, class _ItA, class _ItB>
void __copy_either(_Out __to, bool __from_b, _ItA __a, _ItB __b) {
  if constexpr (std::is_same_v<decltype(*__a), decltype(*__b)>)
    *__to = __from_b ? *__b : *__a;
  else if (__from_b)
    *__to = *__b;
  else
    *__to = *__a;
}

/// Writes the outputs of a merge from `begin` up to `end`. It works from both
/// ends, since each step must wait for the one before it.
template <class _ItA, class _ItB, class _Out, class _Compare>
void __merge_part(_ItA __a, __index __a_count, _ItB __b, __index __b_count,
                  _Out __to, __index __begin, __index __end, _Compare &__comp) {
  __index __i = __offloadcc::__taken_from_first(__a, __a_count, __b, __b_count,
                                                __begin, __comp);
  __index __i_end = __offloadcc::__taken_from_first(__a, __a_count, __b,
                                                    __b_count, __end, __comp);
  __index __j = __begin - __i, __j_end = __end - __i_end;
  // In so many steps neither end can run out of either input.
  for (__index __steps; (__steps = __lesser(__i_end - __i, __j_end - __j)) > 0;)
    for (; __steps > 0; --__steps) {
      _ItA __x = __offloadcc::__at(__a, __i),
           __last_x = __offloadcc::__at(__a, __i_end - 1);
      _ItB __y = __offloadcc::__at(__b, __j),
           __last_y = __offloadcc::__at(__b, __j_end - 1);
      const bool __b_first = static_cast<bool>(__comp(*__y, *__x));
      const bool __b_last = !__comp(*__last_y, *__last_x);
      __offloadcc::__copy_either(__offloadcc::__at(__to, __begin++), __b_first,
                                 __x, __y);
      __offloadcc::__copy_either(__offloadcc::__at(__to, --__end), __b_last,
                                 __last_x, __last_y);
      __i += !__b_first;
      __j += __b_first;
      __i_end -= !__b_last;
      __j_end -= __b_last;
    }
  for (; __begin < __end && __i < __i_end; ++__begin)
    *__offloadcc::__at(__to, __begin) = *__offloadcc::__at(__a, __i++);
  for (; __begin < __end; ++__begin)
    *__offloadcc::__at(__to, __begin) = *__offloadcc::__at(__b, __j++);
}

} // namespace __offloadcc

namespace std {

template <class _Policy, class _It1, class _It2, class _Out, class _Compare>
__offloadcc::__if_offered<_Policy, _Out, __offloadcc::__reads<_It1>,
                          __offloadcc::__reads<_It2>,
                          __offloadcc::__writes<_Out>>
merge(_Policy &&, _It1 __first1, _It1 __last1, _It2 __first2, _It2 __last2,
      _Out __to, _Compare __comp) __offloadcc_preferred {
  using __offloadcc::__index;
  const __index __count1 = __last1 - __first1, __count2 = __last2 - __first2;
  const __index __n = __count1 + __count2;
  auto __part = [=](__index __begin, __index __end) mutable {
    __offloadcc::__merge_part(__first1, __count1, __first2, __count2, __to,
                              __begin, __end, __comp);
  };
  using _Maps = decltype(__offloadcc_maps_of(merge));
  __offloadcc::__each_merged_part(typename _Maps::__vouched(), __n,
                                  1 << __offloadcc::__log2_merged_at_once,
                                  __part);
  return __offloadcc::__at(__to, __n);
}

template <class _Policy, class _It1, class _It2, class _Out>
__offloadcc::__if_offered<_Policy, _Out, __offloadcc::__reads<_It1>,
                          __offloadcc::__reads<_It2>,
                          __offloadcc::__writes<_Out>>
merge(_Policy &&__policy, _It1 __first1, _It1 __last1, _It2 __first2,
      _It2 __last2, _Out __to) __offloadcc_preferred {
  return std::merge(__policy, __first1, __last1, __first2, __last2, __to,
                    less<>());
}

} // namespace std

#endif
