// Offering an algorithm to the target, with the host's threads as the fallback.
#ifndef __OFFLOADCC_ALGORITHMS_OFFER_H
#define __OFFLOADCC_ALGORITHMS_OFFER_H

#include "../../schedule.h"
#include "iterators.h"
#include "names.h"
#include "threads.h"

#include <execution>

/// Makes an overload win against libstdc++'s, which has the same parameters.
#define __offloadcc_preferred __attribute__((enable_if(true, "")))

/// In an overload whose policy has the type `_Policy`, says which call this is.
#define __offloadcc_call(__name)                                               \
  __offloadcc::__call<__offloadcc::__names::__name,                            \
                      __offloadcc::__is_unsequenced<_Policy>>()

namespace __offloadcc {

template <class _Policy>
constexpr bool __is_unsequenced =
    std::is_same_v<std::decay_t<_Policy>,
                   std::execution::parallel_unsequenced_policy>;

template <class _Policy>
struct __is_parallel
    : std::bool_constant<__is_unsequenced<_Policy> ||
                         std::is_same_v<std::decay_t<_Policy>,
                                        std::execution::parallel_policy>> {};

/// The result of an overload. Where a use is not one that maps can make, the
/// overload drops out and leaves the call to libstdc++.
template <class _Policy, class _Result, class... _Uses>
using __if_offered =
    std::enable_if_t<std::conjunction_v<__is_parallel<_Policy>, _Uses...>,
                     _Result>;

/// `par_unseq` promises that elements are independent. `par` allows locks, so
/// its maps are checked.
template <class _Name, bool _Vouched> struct __call {};

/// An algorithm's steps take one of these two, which says where their loops
/// run. In `__each`, an iteration is an element. In `__each_part` it is a loop
/// of its own, which is left to the C compiler's vectoriser.
template <bool _Vouched> struct __in_maps {
  template <class _Body> static void __each(__index __n, _Body __body) {
    // clang-format off
    __offloadcc_map(__index, __i, __n)
      if constexpr (_Vouched)
        __offloadcc_independent();
      __body(__i);
    __offloadcc_end_map
    // clang-format on
  }

  template <class _Body> static void __each_part(__index __n, _Body __body) {
    // clang-format off
    __offloadcc_map(__index, __part, __n)
      __offloadcc_schedule("lanes", 1);
      if constexpr (_Vouched)
        __offloadcc_independent();
      __body(__part);
    __offloadcc_end_map
    // clang-format on
  }
};

struct __on_threads {
  template <class _Body> static void __each(__index __n, _Body __body) {
    __offloadcc::__share_loop(__n, std::move(__body));
  }
  template <class _Body> static void __each_part(__index __n, _Body __body) {
    __each(__n, std::move(__body));
  }
};

/// Offers `body(i)` for each `i` below `n`. The map stands in the offer itself,
/// so that a failed test leads to the threads too.
template <class _Name, bool _Vouched, class _Body>
void __offer_each(__call<_Name, _Vouched>, __index __n, _Body __body) {
  if (__offloadcc_offer(_Name::__text)) {
    // clang-format off
    __offloadcc_map(__index, __i, __n)
      if constexpr (_Vouched)
        __offloadcc_independent();
      __body(__i);
    __offloadcc_end_map
    // clang-format on
  } else {
    __on_threads::__each(__n, std::move(__body));
  }
}

/// Offers `steps(where, start)` as one block, so that its data moves once, and
/// returns its result. An exception on the host ends the program.
template <class _Name, bool _Vouched, class _Tp, class _Steps>
_Tp __offer_steps(__call<_Name, _Vouched>, _Tp __result,
                  _Steps __steps) noexcept {
  if (__offloadcc_offer(_Name::__text)) {
    __result = __steps(__in_maps<_Vouched>(), __result);
  } else {
    __result = __steps(__on_threads(), __result);
  }
  return __result;
}

/// The same for `steps(where)`, which have no result.
template <class _Name, bool _Vouched, class _Steps>
void __offer_steps(__call<_Name, _Vouched>, _Steps __steps) noexcept {
  if (__offloadcc_offer(_Name::__text)) {
    __steps(__in_maps<_Vouched>());
  } else {
    __steps(__on_threads());
  }
}

/// For maps that store at places which only the algorithm knows to differ.
template <class _Name, bool _Vouched>
__call<_Name, true> __vouched(__call<_Name, _Vouched>) {
  return {};
}

} // namespace __offloadcc

#endif
