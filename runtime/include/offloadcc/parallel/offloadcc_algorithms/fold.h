// Combining a range by an associative operator.
#ifndef __OFFLOADCC_ALGORITHMS_FOLD_H
#define __OFFLOADCC_ALGORITHMS_FOLD_H

#include "buffer.h"
#include "offer.h"
#include "parts.h"

#include <functional>

namespace __offloadcc {

struct __least {
  template <class _Tp> _Tp operator()(_Tp __a, _Tp __b) const {
    return __b < __a ? __b : __a;
  }
};

/// Whether `op` is `_Named`, and computes in `_Tp`.
template <template <class> class _Named, class _Op, class _Tp>
constexpr bool __is_named =
    std::is_same_v<_Op, _Named<void>> || std::is_same_v<_Op, _Named<_Tp>>;

template <class _Terms>
using __term_of = std::decay_t<std::invoke_result_t<_Terms &, __index>>;

/// Whether these are numbers whose conversions do not depend on the order.
template <class _Tp, class _Term>
constexpr bool __are_numbers =
    std::is_floating_point_v<_Tp> ? std::is_arithmetic_v<_Term>
                                  : std::is_integral_v<_Tp> &&
                                        !std::is_same_v<_Tp, bool> &&
                                        std::is_integral_v<_Term>;

/// Whether a map can keep `total = op(total, term)` as a running result.
template <class _Op, class _Tp, class _Term>
constexpr bool __maps_scan =
    __are_numbers<_Tp, _Term> &&
    (__is_named<std::plus, _Op, _Tp> || __is_named<std::bit_and, _Op, _Tp> ||
     __is_named<std::bit_or, _Op, _Tp> || __is_named<std::bit_xor, _Op, _Tp>);

/// The same for a reduction.
template <class _Op, class _Tp, class _Term>
constexpr bool __maps_reduce =
    __maps_scan<_Op, _Tp, _Term> ||
    (__are_numbers<_Tp, _Term> &&
     (__is_named<std::multiplies, _Op, _Tp> || std::is_same_v<_Op, __least>));

/// Leaves in `totals[p]` the result of `init` and the terms up to the end of
/// part `p`. Terms keep their order, so `op` need not commute.
template <class _Where, class _Tp, class _Op, class _Terms>
void __total_parts(_Where, __parts __cut, _Tp *__totals, _Tp __init, _Op __op,
                   _Terms __term) {
  _Where::__each_part(__cut.__count, [=](__index __part) mutable {
    __index __i = __cut.__begin(__part);
    _Tp __total = __init;
    // The operator has no known identity, so later parts start from a term.
    if (__part > 0) {
      if constexpr (std::is_convertible_v<__term_of<_Terms>, _Tp>) {
        __total = static_cast<_Tp>(__term(__i));
        __i += 1;
      } else {
        __total = __op(__term(__i), __term(__i + 1));
        __i += 2;
      }
    }
    for (const __index __end = __cut.__end(__part); __i < __end; ++__i)
      __total = __op(__total, __term(__i));
    __totals[__part] = __total;
  });
  for (__index __part = 1; __part < __cut.__count; ++__part)
    __totals[__part] = __op(__totals[__part - 1], __totals[__part]);
}

/// Combines `init` with `term(i)` for each `i` below `n`.
template <class _Where, class _Tp, class _Op, class _Terms>
_Tp __fold(_Where __where, __index __n, _Tp __init, _Op __op, _Terms __term) {
  if constexpr (!std::is_same_v<_Where, __on_threads> &&
                __maps_reduce<_Op, _Tp, __term_of<_Terms>>) {
    return _Where::__each_with(__init, __n,
                               [=](_Tp __total, __index __i) mutable -> _Tp {
                                 return __op(__total, __term(__i));
                               });
  } else {
    const __parts __cut(__n);
    const __buffer<_Tp> __totals(__cut.__count);
    __offloadcc::__total_parts(__where, __cut, __totals.get(), __init, __op,
                               __term);
    return __totals.get()[__cut.__count - 1];
  }
}

} // namespace __offloadcc

#endif
