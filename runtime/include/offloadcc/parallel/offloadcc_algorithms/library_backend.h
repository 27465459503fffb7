// Runs the algorithms that are left to libstdc++ on the host's threads, in
// place of its backend for TBB, so that a program need not link that library.
#ifndef __OFFLOADCC_ALGORITHMS_LIBRARY_BACKEND_H
#define __OFFLOADCC_ALGORITHMS_LIBRARY_BACKEND_H

#include <bits/c++config.h>

// Later releases have another interface, and keep their own backend.
#if _GLIBCXX_RELEASE < 14
// This is the guard of the header that chooses a backend.
#define _PSTL_PARALLEL_BACKEND_H

#include "buffer.h"
#include "merge_path.h"
#include "parts.h"
#include "threads.h"

#include <algorithm>
#include <numeric>
#include <optional>
#include <pstl/execution_impl.h>
#include <vector>

namespace __offloadcc::__library_backend {

using __offloadcc::__buffer;

/// libstdc++ gives ranges of iterators and of integers.
template <class _Position> _Position __past(_Position __first, __index __i) {
  return __first + static_cast<decltype(__first - __first)>(__i);
}

/// The result of `f(p)` for each part `p`.
template <class _Tp, class _Fn>
std::vector<std::optional<_Tp>> __of_each_part(const __parts &__cut, _Fn __f) {
  std::vector<std::optional<_Tp>> __results(__cut.__count);
  __offloadcc::__share_loop(__cut.__count,
                            [&__results, __f](__index __part) mutable {
                              __results[__part].emplace(__f(__part));
                            });
  return __results;
}

template <class _Tp, class _Op>
_Tp __combined(std::vector<std::optional<_Tp>> __results, _Op __op) {
  _Tp __total = std::move(*__results[0]);
  for (std::size_t __part = 1; __part < __results.size(); ++__part)
    __total = __op(__total, *__results[__part]);
  return __total;
}

inline void __cancel_execution() {}

template <class _Policy, class _Position, class _Fn>
void __parallel_for(_Policy &&, _Position __first, _Position __last, _Fn __f) {
  __offloadcc::__share_chunks(
      __last - __first, [=](__index __begin, __index __end) mutable {
        __f(__past(__first, __begin), __past(__first, __end));
      });
}

template <class _Policy, class _Fn1, class _Fn2>
void __parallel_invoke(_Policy &&, _Fn1 &&__f1, _Fn2 &&__f2) {
  __offloadcc::__share_loop(
      2, [&](__index __which) { __which == 0 ? void(__f1()) : void(__f2()); });
}

template <class _Policy, class _Tp, class _Position, class _Reduce, class _Op>
_Tp __parallel_reduce(_Policy &&, _Position __first, _Position __last,
                      const _Tp &__identity, const _Reduce &__reduce,
                      const _Op &__op) {
  if (__first == __last)
    return __identity;
  const __parts __cut(__last - __first);
  auto __total = [&](__index __part) -> _Tp {
    return __reduce(__past(__first, __cut.__begin(__part)),
                    __past(__first, __cut.__end(__part)), __identity);
  };
  return __combined(__of_each_part<_Tp>(__cut, __total), __op);
}

template <class _Policy, class _Position, class _Term, class _Tp, class _Op,
          class _Reduce>
_Tp __parallel_transform_reduce(_Policy &&, _Position __first, _Position __last,
                                _Term __term, _Tp __init, _Op __op,
                                _Reduce __reduce) {
  const __parts __cut(__last - __first);
  auto __total = [=, &__init](__index __part) mutable -> _Tp {
    const _Position __begin = __past(__first, __cut.__begin(__part));
    const _Position __end = __past(__first, __cut.__end(__part));
    if (__part == 0)
      return __reduce(__begin, __end, __init);
    return __reduce(__past(__begin, 2), __end,
                    __op(__term(__begin), __term(__past(__begin, 1))));
  };
  return __combined(__of_each_part<_Tp>(__cut, __total), __op);
}

/// Replaces each part's result by that of `total` and the parts before it, and
/// returns that of all.
template <class _Tp, class _Op>
_Tp __to_starts(std::vector<std::optional<_Tp>> &__results, _Tp __total,
                _Op &__op) {
  for (std::optional<_Tp> &__result : __results) {
    _Tp __next = __op(__total, *__result);
    *__result = std::exchange(__total, std::move(__next));
  }
  return __total;
}

/// `reduce` and `scan` take a start and a length. `apex` gets the total between
/// the two passes.
template <class _Policy, class _Int, class _Tp, class _Reduce, class _Op,
          class _Scan, class _Apex>
void __parallel_strict_scan(_Policy &&, _Int __n, _Tp __init, _Reduce __reduce,
                            _Op __op, _Scan __scan, _Apex __apex) {
  if (__n == 0)
    return void(__apex(__init));
  const __parts __cut(__n);
  auto __starts = __of_each_part<_Tp>(__cut, [&](__index __part) {
    return __reduce(__cut.__begin(__part),
                    __cut.__end(__part) - __cut.__begin(__part));
  });
  __apex(__to_starts(__starts, __init, __op));
  __offloadcc::__share_loop(__cut.__count, [&](__index __part) {
    __scan(__cut.__begin(__part), __cut.__end(__part) - __cut.__begin(__part),
           *__starts[__part]);
  });
}

template <class _Policy, class _Int, class _Term, class _Tp, class _Op,
          class _Reduce, class _Scan>
_Tp __parallel_transform_scan(_Policy &&, _Int __n, _Term __term, _Tp __init,
                              _Op __op, _Reduce __reduce, _Scan __scan) {
  if (__n == 0)
    return __init;
  const __parts __cut(__n);
  auto __starts = __of_each_part<_Tp>(__cut, [=](__index __part) mutable {
    const __index __begin = __cut.__begin(__part);
    return __reduce(__begin + 1, __cut.__end(__part), _Tp(__term(__begin)));
  });
  _Tp __total = __to_starts(__starts, std::move(__init), __op);
  __offloadcc::__share_loop(__cut.__count, [&](__index __part) {
    __scan(__cut.__begin(__part), __cut.__end(__part), *__starts[__part]);
  });
  return __total;
}

/// libstdc++ 12's `inplace_merge` would draw a warning from Clang.
template <class _It, class _Compare>
void __merge_neighbours(_It __to, _It __right, _It __last, _Compare __comp) {
  std::vector<__value_of<_It>> __left(std::make_move_iterator(__to),
                                      std::make_move_iterator(__right));
  for (auto &&__x : __left) {
    for (; __right != __last && __comp(*__right, __x); ++__right, (void)++__to)
      *__to = std::move(*__right);
    *__to = std::move(__x);
    ++__to;
  }
}

/// If `wanted` is not zero, `sort` orders only so many elements of a run, and
/// only so many of the whole range need be in order.
template <class _Policy, class _It, class _Compare, class _Sort>
void __parallel_stable_sort(_Policy &&, _It __first, _It __last,
                            _Compare __comp, _Sort __sort,
                            std::size_t __wanted = 0) {
  const __index __n = __last - __first;
  const __index __sorted = __wanted ? __wanted : __n;
  const auto __place = [=](__index __i) {
    return __past(__first, std::min(__i, __n));
  };
  __index __width = std::max<__index>(__n / __thread_count() + 1, 256);
  __offloadcc::__share_loop((__n + __width - 1) / __width, [&](__index __run) {
    __sort(__place(__run * __width), __place((__run + 1) * __width), __comp);
  });
  for (; __width < __n; __width *= 2)
    __offloadcc::__share_loop(
        (__n + __width - 1) / (2 * __width), [&](__index __pair) {
          const __index __left = 2 * __pair * __width,
                        __right = __left + __width;
          const __index __ordered = std::min(__sorted, __width);
          const _It __middle = __place(__left + __ordered);
          const _It __end = std::rotate(__middle, __place(__right),
                                        __place(__right + __ordered));
          __merge_neighbours(__place(__left), __middle, __end, __comp);
        });
}

template <class _Policy, class _ItA, class _ItB, class _Out, class _Compare,
          class _Merge>
void __parallel_merge(_Policy &&, _ItA __a, _ItA __a_last, _ItB __b,
                      _ItB __b_last, _Out __to, _Compare __comp,
                      _Merge __merge) {
  const __index __a_count = __a_last - __a, __b_count = __b_last - __b;
  const __parts __cut(__a_count + __b_count);
  // `merge` may move from its inputs, so all searches come first.
  const auto __a_ends =
      __of_each_part<__index>(__cut, [=](__index __part) mutable {
        return __offloadcc::__taken_from_first(__a, __a_count, __b, __b_count,
                                               __cut.__end(__part), __comp);
      });
  __offloadcc::__share_loop(__cut.__count, [&](__index __part) {
    const __index __begin = __cut.__begin(__part), __end = __cut.__end(__part);
    const __index __a_begin = __part > 0 ? *__a_ends[__part - 1] : 0,
                  __a_end = *__a_ends[__part];
    __merge(__past(__a, __a_begin), __past(__a, __a_end),
            __past(__b, __begin - __a_begin), __past(__b, __end - __a_end),
            __past(__to, __begin), __comp);
  });
}

} // namespace __offloadcc::__library_backend

namespace __pstl {

namespace __par_backend = __offloadcc::__library_backend;

// This keeps what may store to a vector<bool> on one thread.
namespace __internal {
template <>
struct __is_random_access_iterator<std::vector<bool>::iterator>
    : std::false_type {};
template <>
struct __is_random_access_iterator<std::vector<bool>::reverse_iterator>
    : std::false_type {};
} // namespace __internal

} // namespace __pstl

#endif

#endif
