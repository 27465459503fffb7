// The algorithms that call a function for each element.
#ifndef __OFFLOADCC_ALGORITHMS_FOR_EACH_H
#define __OFFLOADCC_ALGORITHMS_FOR_EACH_H

#include "offer.h"

namespace __offloadcc {

template <class _Maps, class _Fn, class _It, class... _Its>
_It __visit_each(_Maps __maps, __index __n, _Fn __f, _It __first,
                 _Its... __others) {
  __maps.__each(__n, [__f = std::move(__f), __first,
                      __others...](__index __i) mutable {
    __f(*__offloadcc::__at(__first, __i), *__offloadcc::__at(__others, __i)...);
  });
  return __offloadcc::__at(__first, __n);
}

/// Stores `f` of the inputs' elements to each element of the output.
template <class _Maps, class _Out, class _Fn, class... _Its>
_Out __store_each(_Maps __maps, __index __n, _Out __to, _Fn __f,
                  _Its... __firsts) {
  __maps.__each(__n, [__f = std::move(__f), __to,
                      __firsts...](__index __i) mutable {
    *__offloadcc::__at(__to, __i) = __f(*__offloadcc::__at(__firsts, __i)...);
  });
  return __offloadcc::__at(__to, __n);
}

} // namespace __offloadcc

namespace std {

template <class _Policy, class _It, class _Fn>
__offloadcc::__if_offered<_Policy, void, __offloadcc::__visits<_It>>
for_each(_Policy &&, _It __first, _It __last, _Fn __f) __offloadcc_preferred {
  __offloadcc::__visit_each(__offloadcc_maps_of(for_each), __last - __first,
                            std::move(__f), __first);
}

template <class _Policy, class _It, class _Size, class _Fn>
__offloadcc::__if_offered<_Policy, _It, __offloadcc::__visits<_It>>
for_each_n(_Policy &&, _It __first, _Size __n, _Fn __f) __offloadcc_preferred {
  return __offloadcc::__visit_each(__offloadcc_maps_of(for_each_n),
                                   __offloadcc::__count_of(__n), std::move(__f),
                                   __first);
}

template <class _Policy, class _It, class _Out, class _Fn>
__offloadcc::__if_offered<_Policy, _Out, __offloadcc::__reads<_It>,
                          __offloadcc::__writes<_Out>>
transform(_Policy &&, _It __first, _It __last, _Out __to,
          _Fn __f) __offloadcc_preferred {
  return __offloadcc::__store_each(__offloadcc_maps_of(transform),
                                   __last - __first, __to, std::move(__f),
                                   __first);
}

template <class _Policy, class _It1, class _It2, class _Out, class _Fn>
__offloadcc::__if_offered<_Policy, _Out, __offloadcc::__reads<_It1>,
                          __offloadcc::__reads<_It2>,
                          __offloadcc::__writes<_Out>>
transform(_Policy &&, _It1 __first1, _It1 __last1, _It2 __first2, _Out __to,
          _Fn __f) __offloadcc_preferred {
  return __offloadcc::__store_each(__offloadcc_maps_of(transform),
                                   __last1 - __first1, __to, std::move(__f),
                                   __first1, __first2);
}

} // namespace std

#endif
