// The algorithms that store a given or generated value.
#ifndef __OFFLOADCC_ALGORITHMS_FILL_H
#define __OFFLOADCC_ALGORITHMS_FILL_H

#include "for_each.h"

namespace __offloadcc {

template <class _Maps, class _It, class _Pred, class _Tp>
void __replace_each(_Maps __maps, _It __first, _It __last, _Pred __pred,
                    const _Tp &__value) {
  auto __replace =
      [__pred, __get = __offloadcc::__returning(__value)](auto &&__x) mutable {
        if (__pred(__x))
          std::forward<decltype(__x)>(__x) = __get();
      };
  __offloadcc::__visit_each(__maps, __last - __first, __replace, __first);
}

template <class _Maps, class _It, class _Out, class _Pred, class _Tp>
_Out __copy_replacing(_Maps __maps, _It __first, _It __last, _Out __to,
                      _Pred __pred, const _Tp &__value) {
  auto __replace = [__pred, __get = __offloadcc::__returning(__value)](
                       auto &&__y, auto &&__x) mutable {
    if (__pred(__x))
      std::forward<decltype(__y)>(__y) = __get();
    else
      std::forward<decltype(__y)>(__y) = __x;
  };
  return __offloadcc::__visit_each(__maps, __last - __first, __replace, __to,
                                   __first);
}

} // namespace __offloadcc

namespace std {

template <class _Policy, class _It, class _Tp>
__offloadcc::__if_offered<_Policy, void, __offloadcc::__writes<_It>>
fill(_Policy &&, _It __first, _It __last,
     const _Tp &__value) __offloadcc_preferred {
  __offloadcc::__store_each(__offloadcc_maps_of(fill), __last - __first,
                            __first, __offloadcc::__returning(__value));
}

template <class _Policy, class _It, class _Size, class _Tp>
__offloadcc::__if_offered<_Policy, _It, __offloadcc::__writes<_It>>
fill_n(_Policy &&, _It __first, _Size __n,
       const _Tp &__value) __offloadcc_preferred {
  return __offloadcc::__store_each(__offloadcc_maps_of(fill_n),
                                   __offloadcc::__count_of(__n), __first,
                                   __offloadcc::__returning(__value));
}

template <class _Policy, class _It, class _Fn>
__offloadcc::__if_offered<_Policy, void, __offloadcc::__writes<_It>>
generate(_Policy &&, _It __first, _It __last, _Fn __f) __offloadcc_preferred {
  __offloadcc::__store_each(__offloadcc_maps_of(generate), __last - __first,
                            __first, std::move(__f));
}

template <class _Policy, class _It, class _Size, class _Fn>
__offloadcc::__if_offered<_Policy, _It, __offloadcc::__writes<_It>>
generate_n(_Policy &&, _It __first, _Size __n, _Fn __f) __offloadcc_preferred {
  return __offloadcc::__store_each(__offloadcc_maps_of(generate_n),
                                   __offloadcc::__count_of(__n), __first,
                                   std::move(__f));
}

template <class _Policy, class _It, class _Tp>
__offloadcc::__if_offered<_Policy, void, __offloadcc::__writes<_It>>
replace(_Policy &&, _It __first, _It __last, const _Tp &__old,
        const _Tp &__value) __offloadcc_preferred {
  __offloadcc::__replace_each(__offloadcc_maps_of(replace), __first, __last,
                              __offloadcc::__equal_to(__old), __value);
}

template <class _Policy, class _It, class _Pred, class _Tp>
__offloadcc::__if_offered<_Policy, void, __offloadcc::__writes<_It>>
replace_if(_Policy &&, _It __first, _It __last, _Pred __pred,
           const _Tp &__value) __offloadcc_preferred {
  __offloadcc::__replace_each(__offloadcc_maps_of(replace_if), __first, __last,
                              __pred, __value);
}

template <class _Policy, class _It, class _Out, class _Tp>
__offloadcc::__if_offered<_Policy, _Out, __offloadcc::__reads<_It>,
                          __offloadcc::__writes<_Out>>
replace_copy(_Policy &&, _It __first, _It __last, _Out __to, const _Tp &__old,
             const _Tp &__value) __offloadcc_preferred {
  return __offloadcc::__copy_replacing(__offloadcc_maps_of(replace_copy),
                                       __first, __last, __to,
                                       __offloadcc::__equal_to(__old), __value);
}

template <class _Policy, class _It, class _Out, class _Pred, class _Tp>
__offloadcc::__if_offered<_Policy, _Out, __offloadcc::__reads<_It>,
                          __offloadcc::__writes<_Out>>
replace_copy_if(_Policy &&, _It __first, _It __last, _Out __to, _Pred __pred,
                const _Tp &__value) __offloadcc_preferred {
  return __offloadcc::__copy_replacing(__offloadcc_maps_of(replace_copy_if),
                                       __first, __last, __to, __pred, __value);
}

} // namespace std

#endif
