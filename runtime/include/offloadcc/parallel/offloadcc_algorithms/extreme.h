// The algorithms that find the least or the greatest element.
#ifndef __OFFLOADCC_ALGORITHMS_EXTREME_H
#define __OFFLOADCC_ALGORITHMS_EXTREME_H

#include "fold.h"

#include <utility>

namespace __offloadcc {

/// The index of the first of the least elements, or of the greatest. With
/// `_Backwards` it is the last of them. There is at least one element.
template <bool _Greatest, bool _Backwards, class _Where, class _It,
          class _Compare>
__index __extreme(_Where __where, __index __n, _It __first, _Compare __comp) {
  using _Tp = __value_of<_It>;
  const auto __nth = [__n](__index __i) {
    return _Backwards ? __n - 1 - __i : __i;
  };
  auto __beats = [__comp](auto &&__x, auto &&__best) mutable -> bool {
    return _Greatest ? __comp(__best, __x) : __comp(__x, __best);
  };
  if constexpr (!std::is_same_v<_Where, __on_threads> &&
                std::is_arithmetic_v<_Tp> &&
                (__is_named<std::less, _Compare, _Tp> ||
                 __is_named<std::greater, _Compare, _Tp>)) {
    struct _Best {
      _Tp __value;
      __index __place;
    };
    const _Best __start{*__offloadcc::__at(__first, __nth(0)), __nth(0)};
    auto __step = [=](_Best __best, __index __i) mutable {
      const _Tp __x = *__offloadcc::__at(__first, __nth(__i));
      if (__beats(__x, __best.__value))
        __best = {__x, __nth(__i)};
      return __best;
    };
    return _Where::__each_with(__start, __n, __step).__place;
  } else {
    auto __better = [=](__index __best, __index __i) mutable {
      return __beats(*__offloadcc::__at(__first, __i),
                     *__offloadcc::__at(__first, __best))
                 ? __i
                 : __best;
    };
    return __offloadcc::__fold(__where, __n, __nth(0), __better, __nth);
  }
}

template <bool _Greatest, class _Maps, class _It, class _Compare>
_It __offer_extreme(_Maps __maps, _It __first, _It __last, _Compare __comp) {
  const __index __n = __last - __first;
  if (__n == 0)
    return __last;
  return __offloadcc::__at(
      __first, __offloadcc::__offer_steps(
                   __maps, __n, [=](auto __where, __index __count) {
                     return __offloadcc::__extreme<_Greatest, false>(
                         __where, __count, __first, __comp);
                   }));
}

} // namespace __offloadcc

namespace std {

template <class _Policy, class _It, class _Compare>
__offloadcc::__if_offered<_Policy, _It, __offloadcc::__reads<_It>>
min_element(_Policy &&, _It __first, _It __last,
            _Compare __comp) __offloadcc_preferred {
  return __offloadcc::__offer_extreme<false>(__offloadcc_maps_of(min_element),
                                             __first, __last, __comp);
}

template <class _Policy, class _It>
__offloadcc::__if_offered<_Policy, _It, __offloadcc::__reads<_It>>
min_element(_Policy &&__policy, _It __first, _It __last) __offloadcc_preferred {
  return std::min_element(__policy, __first, __last, less<>());
}

template <class _Policy, class _It, class _Compare>
__offloadcc::__if_offered<_Policy, _It, __offloadcc::__reads<_It>>
max_element(_Policy &&, _It __first, _It __last,
            _Compare __comp) __offloadcc_preferred {
  return __offloadcc::__offer_extreme<true>(__offloadcc_maps_of(max_element),
                                            __first, __last, __comp);
}

template <class _Policy, class _It>
__offloadcc::__if_offered<_Policy, _It, __offloadcc::__reads<_It>>
max_element(_Policy &&__policy, _It __first, _It __last) __offloadcc_preferred {
  return std::max_element(__policy, __first, __last, less<>());
}

template <class _Policy, class _It, class _Compare>
__offloadcc::__if_offered<_Policy, pair<_It, _It>, __offloadcc::__reads<_It>>
minmax_element(_Policy &&, _It __first, _It __last,
               _Compare __comp) __offloadcc_preferred {
  struct _Places {
    __offloadcc::__index __least, __greatest;
  };
  const __offloadcc::__index __n = __last - __first;
  if (__n == 0)
    return {__last, __last};
  const _Places __found = __offloadcc::__offer_steps(
      __offloadcc_maps_of(minmax_element), _Places(),
      [=](auto __where, _Places) {
        return _Places{
            __offloadcc::__extreme<false, false>(__where, __n, __first, __comp),
            __offloadcc::__extreme<true, true>(__where, __n, __first, __comp)};
      });
  return {__offloadcc::__at(__first, __found.__least),
          __offloadcc::__at(__first, __found.__greatest)};
}

template <class _Policy, class _It>
__offloadcc::__if_offered<_Policy, pair<_It, _It>, __offloadcc::__reads<_It>>
minmax_element(_Policy &&__policy, _It __first,
               _It __last) __offloadcc_preferred {
  return std::minmax_element(__policy, __first, __last, less<>());
}

} // namespace std

#endif
