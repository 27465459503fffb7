// The reductions, and counting.
#ifndef __OFFLOADCC_ALGORITHMS_REDUCE_H
#define __OFFLOADCC_ALGORITHMS_REDUCE_H

#include "fold.h"

namespace __offloadcc {

template <class _Maps, class _Tp, class _Op, class _Terms>
_Tp __offer_fold(_Maps __maps, __index __n, _Tp __init, _Op __op,
                 _Terms __term) {
  return __offloadcc::__offer_steps(
      __maps, __init, [=](auto __where, _Tp __start) {
        return __offloadcc::__fold(__where, __n, __start, __op, __term);
      });
}

template <class _Maps, class _It, class _Pred>
__index __count_matches(_Maps __maps, _It __first, _It __last, _Pred __pred) {
  auto __one_if = [__pred](auto &&__x) mutable -> __index {
    return __pred(__x) ? 1 : 0;
  };
  return __offloadcc::__offer_fold(__maps, __last - __first, __index(0),
                                   std::plus<>(),
                                   __offloadcc::__applying(__one_if, __first));
}

} // namespace __offloadcc

namespace std {

template <class _Policy, class _It, class _Tp, class _Op>
__offloadcc::__if_offered<_Policy, _Tp, __offloadcc::__reads<_It>,
                          __offloadcc::__keeps<_Tp>>
reduce(_Policy &&, _It __first, _It __last, _Tp __init,
       _Op __op) __offloadcc_preferred {
  return __offloadcc::__offer_fold(__offloadcc_maps_of(reduce),
                                   __last - __first, __init, __op,
                                   __offloadcc::__elements(__first));
}

template <class _Policy, class _It, class _Tp>
__offloadcc::__if_offered<_Policy, _Tp, __offloadcc::__reads<_It>,
                          __offloadcc::__keeps<_Tp>>
reduce(_Policy &&, _It __first, _It __last, _Tp __init) __offloadcc_preferred {
  return __offloadcc::__offer_fold(__offloadcc_maps_of(reduce),
                                   __last - __first, __init, plus<>(),
                                   __offloadcc::__elements(__first));
}

template <class _Policy, class _It>
__offloadcc::__if_offered<_Policy, __offloadcc::__value_of<_It>,
                          __offloadcc::__reads<_It>,
                          __offloadcc::__keeps<__offloadcc::__value_of<_It>>>
reduce(_Policy &&, _It __first, _It __last) __offloadcc_preferred {
  return __offloadcc::__offer_fold(__offloadcc_maps_of(reduce),
                                   __last - __first,
                                   __offloadcc::__value_of<_It>(), plus<>(),
                                   __offloadcc::__elements(__first));
}

template <class _Policy, class _It, class _Tp, class _Op, class _Fn>
__offloadcc::__if_offered<_Policy, _Tp, __offloadcc::__reads<_It>,
                          __offloadcc::__keeps<_Tp>>
transform_reduce(_Policy &&, _It __first, _It __last, _Tp __init, _Op __op,
                 _Fn __f) __offloadcc_preferred {
  return __offloadcc::__offer_fold(
      __offloadcc_maps_of(transform_reduce), __last - __first, __init, __op,
      __offloadcc::__applying(std::move(__f), __first));
}

template <class _Policy, class _It1, class _It2, class _Tp, class _Op,
          class _Fn>
__offloadcc::__if_offered<_Policy, _Tp, __offloadcc::__reads<_It1>,
                          __offloadcc::__reads<_It2>, __offloadcc::__keeps<_Tp>>
transform_reduce(_Policy &&, _It1 __first1, _It1 __last1, _It2 __first2,
                 _Tp __init, _Op __op, _Fn __f) __offloadcc_preferred {
  return __offloadcc::__offer_fold(
      __offloadcc_maps_of(transform_reduce), __last1 - __first1, __init, __op,
      __offloadcc::__applying(std::move(__f), __first1, __first2));
}

template <class _Policy, class _It1, class _It2, class _Tp>
__offloadcc::__if_offered<_Policy, _Tp, __offloadcc::__reads<_It1>,
                          __offloadcc::__reads<_It2>, __offloadcc::__keeps<_Tp>>
transform_reduce(_Policy &&, _It1 __first1, _It1 __last1, _It2 __first2,
                 _Tp __init) __offloadcc_preferred {
  return __offloadcc::__offer_fold(
      __offloadcc_maps_of(transform_reduce), __last1 - __first1, __init,
      plus<>(), __offloadcc::__applying(multiplies<>(), __first1, __first2));
}

template <class _Policy, class _It, class _Tp>
__offloadcc::__if_offered<_Policy,
                          typename iterator_traits<_It>::difference_type,
                          __offloadcc::__reads<_It>>
count(_Policy &&, _It __first, _It __last,
      const _Tp &__value) __offloadcc_preferred {
  return __offloadcc::__count_matches(__offloadcc_maps_of(count), __first,
                                      __last, __offloadcc::__equal_to(__value));
}

template <class _Policy, class _It, class _Pred>
__offloadcc::__if_offered<_Policy,
                          typename iterator_traits<_It>::difference_type,
                          __offloadcc::__reads<_It>>
count_if(_Policy &&, _It __first, _It __last,
         _Pred __pred) __offloadcc_preferred {
  return __offloadcc::__count_matches(__offloadcc_maps_of(count_if), __first,
                                      __last, __pred);
}

} // namespace std

#endif
