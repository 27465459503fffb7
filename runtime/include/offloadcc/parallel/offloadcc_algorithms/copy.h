// The algorithms that copy, move, swap or reverse elements.
#ifndef __OFFLOADCC_ALGORITHMS_COPY_H
#define __OFFLOADCC_ALGORITHMS_COPY_H

#include "for_each.h"

namespace __offloadcc {

struct __forwarded {
  template <class _Tp> _Tp &&operator()(_Tp &&__x) const {
    return std::forward<_Tp>(__x);
  }
};

/// Swaps `n` elements from `a` with those at `b_index(i)` from `b`.
template <class _Maps, class _ItA, class _ItB, class _Fn>
void __swap_each(_Maps, __index __n, _ItA __a, _ItB __b, _Fn __b_index) {
  _Maps::__vouched::__each(__n, [=](__index __i) {
    std::iter_swap(__offloadcc::__at(__a, __i),
                   __offloadcc::__at(__b, __b_index(__i)));
  });
}

} // namespace __offloadcc

namespace std {

template <class _Policy, class _It, class _Out>
__offloadcc::__if_offered<_Policy, _Out, __offloadcc::__reads<_It>,
                          __offloadcc::__writes<_Out>>
copy(_Policy &&, _It __first, _It __last, _Out __to) __offloadcc_preferred {
  return __offloadcc::__store_each(__offloadcc_maps_of(copy), __last - __first,
                                   __to, __offloadcc::__forwarded(), __first);
}

template <class _Policy, class _It, class _Size, class _Out>
__offloadcc::__if_offered<_Policy, _Out, __offloadcc::__reads<_It>,
                          __offloadcc::__writes<_Out>>
copy_n(_Policy &&, _It __first, _Size __n, _Out __to) __offloadcc_preferred {
  return __offloadcc::__store_each(__offloadcc_maps_of(copy_n),
                                   __offloadcc::__count_of(__n), __to,
                                   __offloadcc::__forwarded(), __first);
}

template <class _Policy, class _It, class _Out>
__offloadcc::__if_offered<_Policy, _Out, __offloadcc::__reads<_It>,
                          __offloadcc::__writes<_Out>>
move(_Policy &&, _It __first, _It __last, _Out __to) __offloadcc_preferred {
  return __offloadcc::__store_each(
      __offloadcc_maps_of(move), __last - __first, __to,
      [](auto &&__x) -> auto && { return std::move(__x); }, __first);
}

template <class _Policy, class _It1, class _It2>
__offloadcc::__if_offered<_Policy, _It2, __offloadcc::__writes<_It1>,
                          __offloadcc::__writes<_It2>>
swap_ranges(_Policy &&, _It1 __first1, _It1 __last1,
            _It2 __first2) __offloadcc_preferred {
  const __offloadcc::__index __n = __last1 - __first1;
  __offloadcc::__swap_each(__offloadcc_maps_of(swap_ranges), __n, __first1,
                           __first2,
                           [](__offloadcc::__index __i) { return __i; });
  return __offloadcc::__at(__first2, __n);
}

template <class _Policy, class _It>
__offloadcc::__if_offered<_Policy, void, __offloadcc::__writes<_It>>
reverse(_Policy &&, _It __first, _It __last) __offloadcc_preferred {
  const __offloadcc::__index __n = __last - __first;
  __offloadcc::__swap_each(
      __offloadcc_maps_of(reverse), __n / 2, __first, __first,
      [__n](__offloadcc::__index __i) { return __n - 1 - __i; });
}

template <class _Policy, class _It, class _Out>
__offloadcc::__if_offered<_Policy, _Out, __offloadcc::__reads<_It>,
                          __offloadcc::__writes<_Out>>
reverse_copy(_Policy &&, _It __first, _It __last,
             _Out __to) __offloadcc_preferred {
  const __offloadcc::__index __n = __last - __first;
  __offloadcc_maps_of(reverse_copy).__each(__n, [=](__offloadcc::__index __i) {
    *__offloadcc::__at(__to, __i) = *__offloadcc::__at(__first, __n - 1 - __i);
  });
  return __offloadcc::__at(__to, __n);
}

} // namespace std

#endif
