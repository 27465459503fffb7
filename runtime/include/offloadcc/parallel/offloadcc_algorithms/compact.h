// The algorithms that keep some elements, in their order.
#ifndef __OFFLOADCC_ALGORITHMS_COMPACT_H
#define __OFFLOADCC_ALGORITHMS_COMPACT_H

#include "fold.h"

namespace __offloadcc {

/// Copies the elements at each `i` for which `keeps(i)` holds, and counts them.
/// On threads `keeps` may have effects, so it is asked only once.
template <class _It, class _Out, class _Keeps>
__index __compact(__on_threads __where, __index __n, _It __first, _Out __to,
                  _Keeps __keeps) {
  const __parts __cut(__n);
  const __buffer<bool> __answers(__n);
  const __buffer<__index> __totals(__cut.__count);
  __offloadcc::__total_parts(__where, __cut, __totals.get(), __index(0),
                             std::plus<>(),
                             [&__answers, __keeps](__index __i) mutable {
                               return __answers.get()[__i] = __keeps(__i);
                             });
  __on_threads::__each_part(__cut.__count, [&](__index __part) {
    __index __kept = __part > 0 ? __totals.get()[__part - 1] : 0;
    for (__index __i = __cut.__begin(__part); __i < __cut.__end(__part); ++__i)
      if (__answers.get()[__i])
        *__offloadcc::__at(__to, __kept++) = *__offloadcc::__at(__first, __i);
  });
  return __totals.get()[__cut.__count - 1];
}

/// The map is written out, since the compiler filters in lanes only if its
/// whole body is an `if`.
template <class _Name, bool _Vouched, class _It, class _Out, class _Keeps>
__index __compact(__in_maps<_Name, _Vouched>, __index __n, _It __first,
                  _Out __to, _Keeps __keeps) {
  __index __kept = 0;
  if (__offloadcc_offer(_Name::__text)) {
    // clang-format off
    __offloadcc_map(__index, __i, __n)
      if (__keeps(__i))
        *__offloadcc::__at(__to, __kept++) = *__offloadcc::__at(__first, __i);
    __offloadcc_end_map
    // clang-format on
  } else {
    __kept =
        __offloadcc::__compact(__on_threads(), __n, __first, __to, __keeps);
  }
  return __kept;
}

template <class _Maps, class _It, class _Out, class _Keeps>
_Out __offer_compact(_Maps __maps, _It __first, _It __last, _Out __to,
                     _Keeps __keeps) {
  return __offloadcc::__at(
      __to,
      __offloadcc::__compact(__maps, __last - __first, __first, __to, __keeps));
}

template <bool _Wanted, class _It, class _Pred>
auto __gives(_It __first, _Pred __pred) {
  return [=](__index __i) mutable {
    return static_cast<bool>(__pred(*__offloadcc::__at(__first, __i))) ==
           _Wanted;
  };
}

template <class _It, class _Pred> auto __starts_run(_It __first, _Pred __same) {
  return [=](__index __i) mutable -> bool {
    return __i == 0 || !__same(*__offloadcc::__at(__first, __i - 1),
                               *__offloadcc::__at(__first, __i));
  };
}

/// Compacts a window at a time into a buffer, and copies that back. The last
/// element of a window, which the next one reads, is overwritten only by
/// itself.
template <class _Where, class _It, class _Pred>
__index __drop_repeats(_Where __where, __index __n, _It __first, _Pred __same) {
  constexpr __index __window = 1 << 20;
  const __buffer<__value_of<_It>> __room(__lesser(__n, __window));
  auto *const __copies = __room.get();
  __index __done = 0;
  for (__index __begin = 0; __begin < __n; __begin += __window) {
    auto __keeps = [__begin,
                    __starts = __offloadcc::__starts_run(__first, __same)](
                       __index __i) mutable { return __starts(__begin + __i); };
    const __index __kept = __offloadcc::__compact(
        __where, __lesser(__n - __begin, __window),
        __offloadcc::__at(__first, __begin), __copies, __keeps);
    const bool __has_dropped =
        __done + __kept < __lesser(__n, __begin + __window);
    _Where::__each(__has_dropped ? __kept : 0, [=](__index __i) {
      *__offloadcc::__at(__first, __done + __i) = __copies[__i];
    });
    __done += __kept;
  }
  return __done;
}

} // namespace __offloadcc

namespace std {

template <class _Policy, class _It, class _Out, class _Pred>
__offloadcc::__if_offered<_Policy, _Out, __offloadcc::__reads<_It>,
                          __offloadcc::__writes<_Out>>
copy_if(_Policy &&, _It __first, _It __last, _Out __to,
        _Pred __pred) __offloadcc_preferred {
  return __offloadcc::__offer_compact(
      __offloadcc_maps_of(copy_if), __first, __last, __to,
      __offloadcc::__gives<true>(__first, __pred));
}

template <class _Policy, class _It, class _Out, class _Pred>
__offloadcc::__if_offered<_Policy, _Out, __offloadcc::__reads<_It>,
                          __offloadcc::__writes<_Out>>
remove_copy_if(_Policy &&, _It __first, _It __last, _Out __to,
               _Pred __pred) __offloadcc_preferred {
  return __offloadcc::__offer_compact(
      __offloadcc_maps_of(remove_copy_if), __first, __last, __to,
      __offloadcc::__gives<false>(__first, __pred));
}

template <class _Policy, class _It, class _Out, class _Tp>
__offloadcc::__if_offered<_Policy, _Out, __offloadcc::__reads<_It>,
                          __offloadcc::__writes<_Out>>
remove_copy(_Policy &&, _It __first, _It __last, _Out __to,
            const _Tp &__value) __offloadcc_preferred {
  return __offloadcc::__offer_compact(
      __offloadcc_maps_of(remove_copy), __first, __last, __to,
      __offloadcc::__gives<false>(__first, __offloadcc::__equal_to(__value)));
}

template <class _Policy, class _It, class _Out, class _Pred>
__offloadcc::__if_offered<_Policy, _Out, __offloadcc::__reads<_It>,
                          __offloadcc::__writes<_Out>>
unique_copy(_Policy &&, _It __first, _It __last, _Out __to,
            _Pred __same) __offloadcc_preferred {
  return __offloadcc::__offer_compact(
      __offloadcc_maps_of(unique_copy), __first, __last, __to,
      __offloadcc::__starts_run(__first, __same));
}

template <class _Policy, class _It, class _Out>
__offloadcc::__if_offered<_Policy, _Out, __offloadcc::__reads<_It>,
                          __offloadcc::__writes<_Out>>
unique_copy(_Policy &&__policy, _It __first, _It __last,
            _Out __to) __offloadcc_preferred {
  return std::unique_copy(__policy, __first, __last, __to, equal_to<>());
}

template <class _Policy, class _It, class _Pred>
__offloadcc::__if_offered<_Policy, _It, __offloadcc::__writes<_It>>
unique(_Policy &&, _It __first, _It __last,
       _Pred __same) __offloadcc_preferred {
  auto __steps = [=](auto __where, __offloadcc::__index __n) {
    return __offloadcc::__drop_repeats(__where, __n, __first, __same);
  };
  return __offloadcc::__at(__first, __offloadcc::__offer_steps(
                                        __offloadcc_maps_of(unique),
                                        __offloadcc::__index(__last - __first),
                                        __steps));
}

template <class _Policy, class _It>
__offloadcc::__if_offered<_Policy, _It, __offloadcc::__writes<_It>>
unique(_Policy &&__policy, _It __first, _It __last) __offloadcc_preferred {
  return std::unique(__policy, __first, __last, equal_to<>());
}

} // namespace std

#endif
