// The algorithms that are offered, as -Rpass=offload names them.
#ifndef __OFFLOADCC_ALGORITHMS_NAMES_H
#define __OFFLOADCC_ALGORITHMS_NAMES_H

#define __offloadcc_name(__name)                                               \
  struct __name {                                                              \
    static constexpr const char *__text = "std::" #__name;                     \
  }

namespace __offloadcc::__names {
__offloadcc_name(all_of);
__offloadcc_name(any_of);
__offloadcc_name(copy);
__offloadcc_name(copy_if);
__offloadcc_name(copy_n);
__offloadcc_name(count);
__offloadcc_name(count_if);
__offloadcc_name(equal);
__offloadcc_name(exclusive_scan);
__offloadcc_name(fill);
__offloadcc_name(fill_n);
__offloadcc_name(find);
__offloadcc_name(find_if);
__offloadcc_name(find_if_not);
__offloadcc_name(for_each);
__offloadcc_name(for_each_n);
__offloadcc_name(generate);
__offloadcc_name(generate_n);
__offloadcc_name(inclusive_scan);
__offloadcc_name(max_element);
__offloadcc_name(merge);
__offloadcc_name(min_element);
__offloadcc_name(minmax_element);
__offloadcc_name(mismatch);
__offloadcc_name(move);
__offloadcc_name(none_of);
__offloadcc_name(reduce);
__offloadcc_name(remove_copy);
__offloadcc_name(remove_copy_if);
__offloadcc_name(replace);
__offloadcc_name(replace_copy);
__offloadcc_name(replace_copy_if);
__offloadcc_name(replace_if);
__offloadcc_name(reverse);
__offloadcc_name(reverse_copy);
__offloadcc_name(sort);
__offloadcc_name(stable_sort);
__offloadcc_name(swap_ranges);
__offloadcc_name(transform);
__offloadcc_name(transform_exclusive_scan);
__offloadcc_name(transform_inclusive_scan);
__offloadcc_name(transform_reduce);
__offloadcc_name(unique);
__offloadcc_name(unique_copy);
} // namespace __offloadcc::__names

#undef __offloadcc_name

#endif
