// Which iterators a map can use, and how it reaches their elements.
#ifndef __OFFLOADCC_ALGORITHMS_ITERATORS_H
#define __OFFLOADCC_ALGORITHMS_ITERATORS_H

#include "threads.h"

#include <iterator>
#include <memory>
#include <type_traits>
#include <vector>
#if __cplusplus > 201703L
#include <ranges>
#endif

namespace __offloadcc {

template <class _It> struct __element {
  using type = typename std::iterator_traits<_It>::value_type;
};
#if __cplusplus > 201703L
// Without GNU extensions, those traits take a wide views::iota for an output.
template <std::indirectly_readable _It> struct __element<_It> {
  using type = std::iter_value_t<_It>;
};
#endif
template <class _It> using __value_of = typename __element<_It>::type;

/// Whether a reference is one to an element of `vector<bool>`, or a tuple with
/// one. Two threads cannot store to neighbouring bits.
template <class _Ref>
constexpr bool __is_bit = std::is_same_v<_Ref, std::vector<bool>::reference>;
template <template <class...> class _Tuple, class... _Refs>
constexpr bool __is_bit<_Tuple<_Refs...>> = (__is_bit<_Refs> || ...);

template <class _It>
constexpr bool __is_random_access =
#if __cplusplus > 201703L
    // The category of views::iota, for one, is only that of an input iterator.
    std::random_access_iterator<_It> ||
#endif
    std::is_base_of_v<std::random_access_iterator_tag,
                      typename std::iterator_traits<_It>::iterator_category>;

/// Whether a type is copied without allocating. A device cannot leave memory to
/// the host, as it would by storing a string.
template <class _Tp>
constexpr bool __is_plain =
    std::is_void_v<_Tp> || (std::is_trivially_copy_constructible_v<_Tp> &&
                            std::is_copy_assignable_v<_Tp>);

/// What an algorithm does with an iterator: it reads the elements, hands them
/// to a function that may change them, or stores to them.
template <class _It>
struct __reads : std::bool_constant<__is_random_access<_It>> {};
template <class _It>
struct __visits
    : std::bool_constant<
          __is_random_access<_It> &&
          !__is_bit<typename std::iterator_traits<_It>::reference>> {};
template <class _It>
struct __writes
    : std::bool_constant<__visits<_It>::value && __is_plain<__value_of<_It>>> {
};
/// An algorithm keeps partial results of this type.
template <class _Tp> struct __keeps : std::bool_constant<__is_plain<_Tp>> {};

#if __cplusplus > 201703L
template <class _It, class _Bound>
concept __is_wide_iota =
    std::is_integral_v<__value_of<_It>> && sizeof(__value_of<_It>) == 8 &&
    std::same_as<_It, std::ranges::iterator_t<
                          std::ranges::iota_view<__value_of<_It>, _Bound>>>;
#endif

/// An iterator `i` elements on. A counting iterator may return a reference to
/// its own member, so `*__at(first, i)` is valid only in its full expression.
template <class _It> _It __at(_It __it, __index __i) {
#if __cplusplus > 201703L
  // views::iota over 64 bits adds in 128, which lanes cannot do.
  using _Int = __value_of<_It>;
  if constexpr (__is_wide_iota<_It, std::unreachable_sentinel_t>)
    return std::views::iota(_Int(*__it + __i)).begin();
  else if constexpr (__is_wide_iota<_It, _Int>)
    return std::views::iota(_Int(*__it + __i), _Int(*__it + __i)).begin();
  else
#endif
    return __it +
           static_cast<typename std::iterator_traits<_It>::difference_type>(
               __i);
}

/// The count of an algorithm such as `fill_n`, where a negative one means none.
template <class _Size> __index __count_of(_Size __n) {
  return __n > 0 ? static_cast<__index>(__n) : 0;
}

/// A function that returns `value`. It holds a copy if it can, since the value
/// may be an element that the algorithm changes.
template <class _Tp> auto __returning(const _Tp &__value) {
  if constexpr (__is_plain<_Tp>)
    return [__value]() -> const _Tp & { return __value; };
  else
    return [__address = std::addressof(__value)]() -> const _Tp & {
      return *__address;
    };
}

template <class _Tp> auto __equal_to(const _Tp &__value) {
  return [__get = __offloadcc::__returning(__value)](auto &&__x) -> bool {
    return __x == __get();
  };
}

/// The function from an index to `f` of the elements there.
template <class _Fn, class... _Its> auto __applying(_Fn __f, _Its... __firsts) {
  return [__f = std::move(__f), __firsts...](__index __i) mutable {
    return __f(*__offloadcc::__at(__firsts, __i)...);
  };
}

/// The function from an index to a copy of the element there.
template <class _It> auto __elements(_It __first) {
  return [__first](__index __i) -> __value_of<_It> {
    return *__offloadcc::__at(__first, __i);
  };
}

} // namespace __offloadcc

#endif
