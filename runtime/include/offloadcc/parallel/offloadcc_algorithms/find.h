// The algorithms that look for the first element of some kind.
#ifndef __OFFLOADCC_ALGORITHMS_FIND_H
#define __OFFLOADCC_ALGORITHMS_FIND_H

#include "fold.h"

#include <utility>

namespace __offloadcc {

/// The first `i` for which `matches(i)` holds, or else `n`. A map cannot stop
/// early, so it searches windows that grow up to a limit.
template <class _Maps, class _Matches>
__index __first_match(_Maps __maps, __index __n, _Matches __matches) {
  return __offloadcc::__offer_steps(
      __maps, __n, [=](auto __where, __index __none) {
        __index __window = 64;
        for (__index __begin = 0; __begin < __n;) {
          // Offsets of 32 bits fill twice as many lanes.
          const int __size = __lesser(__n - __begin, __window);
          const int __offset = __offloadcc::__fold(
              __where, __size, __size, __least(),
              [=, __matches = __matches](__index __i) mutable {
                return __matches(__begin + __i) ? static_cast<int>(__i)
                                                : __size;
              });
          if (__offset < __size)
            return __begin + __offset;
          __begin += __size;
          if (__window < 1 << 20)
            __window *= __window < 1 << 12 ? 8 : 2;
        }
        return __none;
      });
}

/// The index of the first elements for which `pred` gives `wanted`, or else
/// `n`.
template <bool _Wanted, class _Maps, class _Pred, class... _Its>
__index __first_giving(_Maps __maps, __index __n, _Pred __pred,
                       _Its... __firsts) {
  auto __matches = [__pred](auto &&...__xs) mutable {
    return static_cast<bool>(__pred(__xs...)) == _Wanted;
  };
  return __offloadcc::__first_match(
      __maps, __n, __offloadcc::__applying(__matches, __firsts...));
}

template <class _Maps, class _It1, class _It2, class _Pred>
std::pair<_It1, _It2> __first_difference(_Maps __maps, __index __n,
                                         _It1 __first1, _It2 __first2,
                                         _Pred __pred) {
  const __index __i = __offloadcc::__first_giving<false>(__maps, __n, __pred,
                                                         __first1, __first2);
  return {__offloadcc::__at(__first1, __i), __offloadcc::__at(__first2, __i)};
}

} // namespace __offloadcc

namespace std {

template <class _Policy, class _It, class _Tp>
__offloadcc::__if_offered<_Policy, _It, __offloadcc::__reads<_It>>
find(_Policy &&, _It __first, _It __last,
     const _Tp &__value) __offloadcc_preferred {
  return __offloadcc::__at(__first,
                           __offloadcc::__first_giving<true>(
                               __offloadcc_maps_of(find), __last - __first,
                               __offloadcc::__equal_to(__value), __first));
}

template <class _Policy, class _It, class _Pred>
__offloadcc::__if_offered<_Policy, _It, __offloadcc::__reads<_It>>
find_if(_Policy &&, _It __first, _It __last,
        _Pred __pred) __offloadcc_preferred {
  return __offloadcc::__at(__first, __offloadcc::__first_giving<true>(
                                        __offloadcc_maps_of(find_if),
                                        __last - __first, __pred, __first));
}

template <class _Policy, class _It, class _Pred>
__offloadcc::__if_offered<_Policy, _It, __offloadcc::__reads<_It>>
find_if_not(_Policy &&, _It __first, _It __last,
            _Pred __pred) __offloadcc_preferred {
  return __offloadcc::__at(__first, __offloadcc::__first_giving<false>(
                                        __offloadcc_maps_of(find_if_not),
                                        __last - __first, __pred, __first));
}

template <class _Policy, class _It, class _Pred>
__offloadcc::__if_offered<_Policy, bool, __offloadcc::__reads<_It>>
any_of(_Policy &&, _It __first, _It __last,
       _Pred __pred) __offloadcc_preferred {
  const __offloadcc::__index __n = __last - __first;
  return __offloadcc::__first_giving<true>(__offloadcc_maps_of(any_of), __n,
                                           __pred, __first) < __n;
}

template <class _Policy, class _It, class _Pred>
__offloadcc::__if_offered<_Policy, bool, __offloadcc::__reads<_It>>
none_of(_Policy &&, _It __first, _It __last,
        _Pred __pred) __offloadcc_preferred {
  const __offloadcc::__index __n = __last - __first;
  return __offloadcc::__first_giving<true>(__offloadcc_maps_of(none_of), __n,
                                           __pred, __first) == __n;
}

template <class _Policy, class _It, class _Pred>
__offloadcc::__if_offered<_Policy, bool, __offloadcc::__reads<_It>>
all_of(_Policy &&, _It __first, _It __last,
       _Pred __pred) __offloadcc_preferred {
  const __offloadcc::__index __n = __last - __first;
  return __offloadcc::__first_giving<false>(__offloadcc_maps_of(all_of), __n,
                                            __pred, __first) == __n;
}

template <class _Policy, class _It1, class _It2, class _Pred>
__offloadcc::__if_offered<_Policy, bool, __offloadcc::__reads<_It1>,
                          __offloadcc::__reads<_It2>>
equal(_Policy &&, _It1 __first1, _It1 __last1, _It2 __first2,
      _Pred __pred) __offloadcc_preferred {
  const __offloadcc::__index __n = __last1 - __first1;
  return __offloadcc::__first_giving<false>(__offloadcc_maps_of(equal), __n,
                                            __pred, __first1, __first2) == __n;
}

template <class _Policy, class _It1, class _It2>
__offloadcc::__if_offered<_Policy, bool, __offloadcc::__reads<_It1>,
                          __offloadcc::__reads<_It2>>
equal(_Policy &&__policy, _It1 __first1, _It1 __last1,
      _It2 __first2) __offloadcc_preferred {
  return std::equal(__policy, __first1, __last1, __first2, equal_to<>());
}

template <class _Policy, class _It1, class _It2, class _Pred>
__offloadcc::__if_offered<_Policy, bool, __offloadcc::__reads<_It1>,
                          __offloadcc::__reads<_It2>>
equal(_Policy &&__policy, _It1 __first1, _It1 __last1, _It2 __first2,
      _It2 __last2, _Pred __pred) __offloadcc_preferred {
  return __last1 - __first1 == __last2 - __first2 &&
         std::equal(__policy, __first1, __last1, __first2, __pred);
}

template <class _Policy, class _It1, class _It2>
__offloadcc::__if_offered<_Policy, bool, __offloadcc::__reads<_It1>,
                          __offloadcc::__reads<_It2>>
equal(_Policy &&__policy, _It1 __first1, _It1 __last1, _It2 __first2,
      _It2 __last2) __offloadcc_preferred {
  return std::equal(__policy, __first1, __last1, __first2, __last2,
                    equal_to<>());
}

template <class _Policy, class _It1, class _It2, class _Pred>
__offloadcc::__if_offered<_Policy, pair<_It1, _It2>, __offloadcc::__reads<_It1>,
                          __offloadcc::__reads<_It2>>
mismatch(_Policy &&, _It1 __first1, _It1 __last1, _It2 __first2,
         _Pred __pred) __offloadcc_preferred {
  return __offloadcc::__first_difference(__offloadcc_maps_of(mismatch),
                                         __last1 - __first1, __first1, __first2,
                                         __pred);
}

template <class _Policy, class _It1, class _It2>
__offloadcc::__if_offered<_Policy, pair<_It1, _It2>, __offloadcc::__reads<_It1>,
                          __offloadcc::__reads<_It2>>
mismatch(_Policy &&__policy, _It1 __first1, _It1 __last1,
         _It2 __first2) __offloadcc_preferred {
  return std::mismatch(__policy, __first1, __last1, __first2, equal_to<>());
}

template <class _Policy, class _It1, class _It2, class _Pred>
__offloadcc::__if_offered<_Policy, pair<_It1, _It2>, __offloadcc::__reads<_It1>,
                          __offloadcc::__reads<_It2>>
mismatch(_Policy &&, _It1 __first1, _It1 __last1, _It2 __first2, _It2 __last2,
         _Pred __pred) __offloadcc_preferred {
  const auto __n =
      __offloadcc::__lesser(__last1 - __first1, __last2 - __first2);
  return __offloadcc::__first_difference(__offloadcc_maps_of(mismatch), __n,
                                         __first1, __first2, __pred);
}

template <class _Policy, class _It1, class _It2>
__offloadcc::__if_offered<_Policy, pair<_It1, _It2>, __offloadcc::__reads<_It1>,
                          __offloadcc::__reads<_It2>>
mismatch(_Policy &&__policy, _It1 __first1, _It1 __last1, _It2 __first2,
         _It2 __last2) __offloadcc_preferred {
  return std::mismatch(__policy, __first1, __last1, __first2, __last2,
                       equal_to<>());
}

} // namespace std

#endif
