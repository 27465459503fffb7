// Loops on the host's threads, which are those that maps use.
#ifndef __OFFLOADCC_ALGORITHMS_THREADS_H
#define __OFFLOADCC_ALGORITHMS_THREADS_H

#include <cstdint>
#include <utility>

// As in teams.h, whose parameters' names a program's macros could replace.
extern "C" void *offloadcc_openmp_function(const char *);
extern "C" void offloadcc_openmp_team_run(void *, void *const *, std::int64_t);

namespace __offloadcc {

using __index = std::int64_t;

inline __index __lesser(__index __a, __index __b) {
  return __b < __a ? __b : __a;
}

inline __index __thread_count() {
  static const auto __ask = reinterpret_cast<int (*)()>(
      offloadcc_openmp_function("omp_get_max_threads"));
  return __ask();
}

template <class _Body> struct __shared_loop {
  const _Body &__body;
  __index __count, __chunk, __next;

  // An exception ends the program by std::terminate, as the standard says.
  static void __take_chunks(__shared_loop *__loop) noexcept {
    _Body __own = __loop->__body;
    const __index __count = __loop->__count, __chunk = __loop->__chunk;
    for (__index __begin;
         (__begin = __atomic_fetch_add(&__loop->__next, __chunk,
                                       __ATOMIC_RELAXED)) < __count;)
      __own(__begin, __lesser(__begin + __chunk, __count));
  }
};

/// Calls `body(begin, end)` for chunks that cover 0 to `count`. Each thread has
/// a copy of `body`.
template <class _Body>
void __share_chunks(__index __count, const _Body &__body) {
  if (__count <= 0)
    return;
  const __index __threads = __count > 1 ? __thread_count() : 1;
  const __index __chunk =
      __threads > 1 ? __count / (16 * __threads) + 1 : __count;
  __shared_loop<_Body> __loop{__body, __count, __chunk, 0};
  if (__threads == 1)
    return __loop.__take_chunks(&__loop);
  void *const __arguments[/*OFFLOADCC_TEAM_ARGUMENTS*/ 8] = {&__loop};
  offloadcc_openmp_team_run(
      reinterpret_cast<void *>(&__shared_loop<_Body>::__take_chunks),
      __arguments, 1);
}

/// Calls `body(i)` for each `i` below `count`.
template <class _Body> void __share_loop(__index __count, _Body __body) {
  __offloadcc::__share_chunks(
      __count,
      [__body = std::move(__body)](__index __begin, __index __end) mutable {
        for (__index __i = __begin; __i < __end; ++__i)
          __body(__i);
      });
}

} // namespace __offloadcc

#endif
