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

/// The maps of an overload whose policy has the type `_Policy`.
#define __offloadcc_maps_of(__name)                                            \
  __offloadcc::__in_maps<__offloadcc::__names::__name,                         \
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

/// An algorithm's steps take this or `__in_maps`, which says where their loops
/// run. In `__each`, an iteration is an element. In `__each_part` it is a loop
/// of its own, which is left to the C compiler's vectoriser.
struct __on_threads {
  template <class _Body> static void __each(__index __n, _Body __body) {
    __offloadcc::__share_loop(__n, std::move(__body));
  }
  template <class _Body> static void __each_part(__index __n, _Body __body) {
    __each(__n, std::move(__body));
  }
};

/// Each map stands in an offer. If the host calls it, that is the whole
/// algorithm. Within `__offer_steps`, it is a step of that block.
///
/// `par_unseq` promises that elements are independent. `par` allows locks, so
/// its maps are checked.
template <class _Name, bool _Vouched> struct __in_maps {
  /// For maps that store at places which only the algorithm knows to differ.
  using __vouched = __in_maps<_Name, true>;
  /// For maps with a running result, which vouching would rule out.
  using __checked = __in_maps<_Name, false>;

  template <class _Body> static void __each(__index __n, _Body __body) {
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

  template <class _Body> static void __each_part(__index __n, _Body __body) {
    if (__offloadcc_offer(_Name::__text)) {
      // clang-format off
      __offloadcc_map(__index, __part, __n)
        __offloadcc_schedule("lanes", 1);
        if constexpr (_Vouched)
          __offloadcc_independent();
        __body(__part);
      __offloadcc_end_map
      // clang-format on
    } else {
      __on_threads::__each_part(__n, std::move(__body));
    }
  }

  /// A step that reduces into `state`, or keeps a running result there, by
  /// `state = body(state, i)`. Its address is not taken, so nothing aliases it.
  template <class _State, class _Body>
  static _State __each_with(_State __state, __index __n, _Body __body) {
    if (__offloadcc_offer(_Name::__text)) {
      // clang-format off
      __offloadcc_map(__index, __i, __n)
        if constexpr (_Vouched)
          __offloadcc_independent();
        __state = __body(__state, __i);
      __offloadcc_end_map
      // clang-format on
    } else {
      for (__index __i = 0; __i < __n; ++__i)
        __state = __body(__state, __i);
    }
    return __state;
  }
};

/// Offers `steps(where, start)` as one block, so that its data moves once, and
/// returns its result. On the host, any exception but `bad_alloc` ends the
/// program.
template <class _Name, bool _Vouched, class _Tp, class _Steps>
_Tp __offer_steps(__in_maps<_Name, _Vouched> __maps, _Tp __result,
                  _Steps __steps) {
  if (__offloadcc_offer(_Name::__text)) {
    __result = __steps(__maps, __result);
  } else {
    __result = __pstl::__internal::__except_handler(
        [&] { return __steps(__on_threads(), __result); });
  }
  return __result;
}

/// The same for `steps(where)`, which have no result.
template <class _Name, bool _Vouched, class _Steps>
void __offer_steps(__in_maps<_Name, _Vouched> __maps, _Steps __steps) {
  if (__offloadcc_offer(_Name::__text)) {
    __steps(__maps);
  } else {
    __pstl::__internal::__except_handler([&] { __steps(__on_threads()); });
  }
}

} // namespace __offloadcc

#endif
