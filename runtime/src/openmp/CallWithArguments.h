#ifndef OFFLOADCC_RUNTIME_OPENMP_CALLWITHARGUMENTS_H
#define OFFLOADCC_RUNTIME_OPENMP_CALLWITHARGUMENTS_H

namespace offloadcc::runtime {

/// Calls a function that takes `Count` integers or pointers. Eight items of
/// `Arguments` are read even if it takes fewer.
void callWithArguments(void *Function, void *const *Arguments,
                       long Count) __asm__("call_with_arguments");

} // namespace offloadcc::runtime

#endif
