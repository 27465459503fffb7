// The scans. The output may be the input, so a term is read before its store.
#ifndef __OFFLOADCC_ALGORITHMS_SCAN_H
#define __OFFLOADCC_ALGORITHMS_SCAN_H

#include "fold.h"

namespace __offloadcc {

template <bool _Inclusive, class _Where, class _Out, class _Tp, class _Op,
          class _Terms>
void __scan(_Where __where, __index __n, _Out __to, _Tp __init, _Op __op,
            _Terms __term) {
  auto __step = [=](_Tp __total, __index __i) mutable {
    const _Tp __next = __op(__total, __term(__i));
    if constexpr (_Inclusive)
      *__offloadcc::__at(__to, __i) = __next;
    else
      *__offloadcc::__at(__to, __i) = __total;
    return __next;
  };
  if constexpr (!std::is_same_v<_Where, __on_threads> &&
                __maps_scan<_Op, _Tp, __term_of<_Terms>>) {
    _Where::__checked::__each_with(__init, __n, __step);
  } else {
    // Parts cost a second pass, which a short range cannot win back.
    const __parts __cut(__n, 1024);
    if (__cut.__count == 1) {
      for (__index __i = 0; __i < __n; ++__i)
        __init = __step(__init, __i);
      return;
    }
    const __buffer<_Tp> __room(__cut.__count);
    _Tp *const __totals = __room.get();
    __offloadcc::__total_parts(__where, __cut, __totals, __init, __op, __term);
    _Where::__each_part(__cut.__count, [=](__index __part) mutable {
      _Tp __total = __init;
      if (__part > 0)
        __total = __totals[__part - 1];
      for (__index __i = __cut.__begin(__part), __end = __cut.__end(__part);
           __i < __end; ++__i)
        __total = __step(__total, __i);
    });
  }
}

template <bool _Inclusive, class _Maps, class _Out, class _Tp, class _Op,
          class _Terms>
_Out __offer_scan(_Maps __maps, __index __n, _Out __to, _Tp __init, _Op __op,
                  _Terms __term) {
  __offloadcc::__offer_steps(__maps, [=](auto __where) {
    __offloadcc::__scan<_Inclusive>(__where, __n, __to, __init, __op, __term);
  });
  return __offloadcc::__at(__to, __n);
}

/// An inclusive scan that starts from its first term.
template <class _Maps, class _Out, class _Op, class _Terms>
_Out __offer_scan(_Maps __maps, __index __n, _Out __to, _Op __op,
                  _Terms __term) {
  if (__n == 0)
    return __to;
  __offloadcc::__offer_steps(__maps, [=](auto __where) mutable {
    const __term_of<_Terms> __init = __term(0);
    *__offloadcc::__at(__to, 0) = __init;
    __offloadcc::__scan<true>(
        __where, __n - 1, __offloadcc::__at(__to, 1), __init, __op,
        [__term](__index __i) mutable { return __term(__i + 1); });
  });
  return __offloadcc::__at(__to, __n);
}

} // namespace __offloadcc

namespace std {

template <class _Policy, class _It, class _Out, class _Tp, class _Op>
__offloadcc::__if_offered<_Policy, _Out, __offloadcc::__reads<_It>,
                          __offloadcc::__writes<_Out>,
                          __offloadcc::__keeps<_Tp>>
exclusive_scan(_Policy &&, _It __first, _It __last, _Out __to, _Tp __init,
               _Op __op) __offloadcc_preferred {
  return __offloadcc::__offer_scan<false>(__offloadcc_maps_of(exclusive_scan),
                                          __last - __first, __to, __init, __op,
                                          __offloadcc::__elements(__first));
}

template <class _Policy, class _It, class _Out, class _Tp>
__offloadcc::__if_offered<_Policy, _Out, __offloadcc::__reads<_It>,
                          __offloadcc::__writes<_Out>,
                          __offloadcc::__keeps<_Tp>>
exclusive_scan(_Policy &&, _It __first, _It __last, _Out __to,
               _Tp __init) __offloadcc_preferred {
  return __offloadcc::__offer_scan<false>(
      __offloadcc_maps_of(exclusive_scan), __last - __first, __to, __init,
      plus<>(), __offloadcc::__elements(__first));
}

template <class _Policy, class _It, class _Out, class _Op, class _Tp>
__offloadcc::__if_offered<_Policy, _Out, __offloadcc::__reads<_It>,
                          __offloadcc::__writes<_Out>,
                          __offloadcc::__keeps<_Tp>>
inclusive_scan(_Policy &&, _It __first, _It __last, _Out __to, _Op __op,
               _Tp __init) __offloadcc_preferred {
  return __offloadcc::__offer_scan<true>(__offloadcc_maps_of(inclusive_scan),
                                         __last - __first, __to, __init, __op,
                                         __offloadcc::__elements(__first));
}

template <class _Policy, class _It, class _Out, class _Op>
__offloadcc::__if_offered<_Policy, _Out, __offloadcc::__reads<_It>,
                          __offloadcc::__writes<_Out>,
                          __offloadcc::__keeps<__offloadcc::__value_of<_It>>>
inclusive_scan(_Policy &&, _It __first, _It __last, _Out __to,
               _Op __op) __offloadcc_preferred {
  return __offloadcc::__offer_scan(__offloadcc_maps_of(inclusive_scan),
                                   __last - __first, __to, __op,
                                   __offloadcc::__elements(__first));
}

template <class _Policy, class _It, class _Out>
__offloadcc::__if_offered<_Policy, _Out, __offloadcc::__reads<_It>,
                          __offloadcc::__writes<_Out>,
                          __offloadcc::__keeps<__offloadcc::__value_of<_It>>>
inclusive_scan(_Policy &&, _It __first, _It __last,
               _Out __to) __offloadcc_preferred {
  return __offloadcc::__offer_scan(__offloadcc_maps_of(inclusive_scan),
                                   __last - __first, __to, plus<>(),
                                   __offloadcc::__elements(__first));
}

template <class _Policy, class _It, class _Out, class _Tp, class _Op, class _Fn>
__offloadcc::__if_offered<_Policy, _Out, __offloadcc::__reads<_It>,
                          __offloadcc::__writes<_Out>,
                          __offloadcc::__keeps<_Tp>>
transform_exclusive_scan(_Policy &&, _It __first, _It __last, _Out __to,
                         _Tp __init, _Op __op, _Fn __f) __offloadcc_preferred {
  return __offloadcc::__offer_scan<false>(
      __offloadcc_maps_of(transform_exclusive_scan), __last - __first, __to,
      __init, __op, __offloadcc::__applying(std::move(__f), __first));
}

template <class _Policy, class _It, class _Out, class _Op, class _Fn, class _Tp>
__offloadcc::__if_offered<_Policy, _Out, __offloadcc::__reads<_It>,
                          __offloadcc::__writes<_Out>,
                          __offloadcc::__keeps<_Tp>>
transform_inclusive_scan(_Policy &&, _It __first, _It __last, _Out __to,
                         _Op __op, _Fn __f, _Tp __init) __offloadcc_preferred {
  return __offloadcc::__offer_scan<true>(
      __offloadcc_maps_of(transform_inclusive_scan), __last - __first, __to,
      __init, __op, __offloadcc::__applying(std::move(__f), __first));
}

template <class _Policy, class _It, class _Out, class _Op, class _Fn>
__offloadcc::__if_offered<
    _Policy, _Out, __offloadcc::__reads<_It>, __offloadcc::__writes<_Out>,
    __offloadcc::__keeps<
        decay_t<invoke_result_t<_Fn &, decltype(*declval<_It>())>>>>
transform_inclusive_scan(_Policy &&, _It __first, _It __last, _Out __to,
                         _Op __op, _Fn __f) __offloadcc_preferred {
  return __offloadcc::__offer_scan(
      __offloadcc_maps_of(transform_inclusive_scan), __last - __first, __to,
      __op, __offloadcc::__applying(std::move(__f), __first));
}

} // namespace std

#endif
