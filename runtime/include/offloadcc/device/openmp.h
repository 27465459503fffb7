/* Included before emitted C when offloadcc compiles it, so that its OpenMP runs
 * on whichever OpenMP library the process has. Clang turns directives into
 * calls of LLVM's __kmpc_ functions, which GCC's library lacks. Here they are
 * defined in terms of what every library has. They are static, so host code in
 * the same program still calls LLVM's. */
#include "../teams.h"

#include <stdbool.h>

/* The Python package builds host code with this too, which may be C++. There a
 * static function's name is mangled. */
#ifdef __cplusplus
#define OFFLOADCC_LOCAL extern "C" inline __attribute__((visibility("hidden")))
#else
#define OFFLOADCC_LOCAL __attribute__((noinline, unused)) static
#endif

#define OFFLOADCC_OPENMP(Result, name, parameters)                             \
  ((Result(*) parameters)({                                                    \
    static void *known_;                                                       \
    void *found_ = __atomic_load_n(&known_, __ATOMIC_ACQUIRE);                 \
    if (!found_)                                                               \
      __atomic_store_n(&known_, found_ = offloadcc_openmp_function(#name),     \
                       __ATOMIC_RELEASE);                                      \
    found_;                                                                    \
  }))

/* Emitted C declares the omp_ functions with types of its own, so it is their
 * symbols that are renamed. */
#define OFFLOADCC_PRAGMA(text) _Pragma(#text)
#define OFFLOADCC_FORWARD_TO(target, Result, name, parameters, arguments)      \
  OFFLOADCC_PRAGMA(redefine_extname omp_##name offloadcc_omp_##name)           \
  OFFLOADCC_LOCAL Result offloadcc_omp_##name parameters {                     \
    return OFFLOADCC_OPENMP(Result, target, parameters) arguments;             \
  }
#define OFFLOADCC_FORWARD(Result, name, parameters, arguments)                 \
  OFFLOADCC_FORWARD_TO(omp_##name, Result, name, parameters, arguments)

/* clang-format off */
OFFLOADCC_FORWARD(int, get_active_level, (void), ())
OFFLOADCC_FORWARD(int, get_ancestor_thread_num, (int level), (level))
OFFLOADCC_FORWARD(int, get_cancellation, (void), ())
OFFLOADCC_FORWARD(int, get_default_device, (void), ())
OFFLOADCC_FORWARD(int, get_dynamic, (void), ())
OFFLOADCC_FORWARD(int, get_initial_device, (void), ())
OFFLOADCC_FORWARD(int, get_level, (void), ())
OFFLOADCC_FORWARD(int, get_max_active_levels, (void), ())
OFFLOADCC_FORWARD(int, get_max_task_priority, (void), ())
OFFLOADCC_FORWARD(int, get_max_threads, (void), ())
OFFLOADCC_FORWARD(int, get_nested, (void), ())
OFFLOADCC_FORWARD(int, get_num_devices, (void), ())
OFFLOADCC_FORWARD(int, get_num_places, (void), ())
OFFLOADCC_FORWARD(int, get_num_procs, (void), ())
OFFLOADCC_FORWARD(int, get_num_teams, (void), ())
OFFLOADCC_FORWARD(int, get_num_threads, (void), ())
OFFLOADCC_FORWARD(int, get_partition_num_places, (void), ())
OFFLOADCC_FORWARD(void, get_partition_place_nums, (int *places), (places))
OFFLOADCC_FORWARD(int, get_place_num, (void), ())
OFFLOADCC_FORWARD(int, get_place_num_procs, (int place), (place))
OFFLOADCC_FORWARD(void, get_place_proc_ids, (int place, int *ids), (place, ids))
OFFLOADCC_FORWARD(int, get_proc_bind, (void), ())
OFFLOADCC_FORWARD(void, get_schedule, (void *kind, int *chunk), (kind, chunk))
OFFLOADCC_FORWARD(int, get_supported_active_levels, (void), ())
OFFLOADCC_FORWARD(int, get_team_num, (void), ())
OFFLOADCC_FORWARD(int, get_team_size, (int level), (level))
OFFLOADCC_FORWARD(int, get_thread_limit, (void), ())
OFFLOADCC_FORWARD(int, get_thread_num, (void), ())
OFFLOADCC_FORWARD(double, get_wtick, (void), ())
OFFLOADCC_FORWARD(double, get_wtime, (void), ())
OFFLOADCC_FORWARD(int, in_final, (void), ())
OFFLOADCC_FORWARD(int, in_parallel, (void), ())
OFFLOADCC_FORWARD(int, is_initial_device, (void), ())
OFFLOADCC_FORWARD(void, set_default_device, (int device), (device))
OFFLOADCC_FORWARD(void, set_dynamic, (int on), (on))
OFFLOADCC_FORWARD(void, set_max_active_levels, (int levels), (levels))
OFFLOADCC_FORWARD(void, set_nested, (int on), (on))
OFFLOADCC_FORWARD(void, set_num_threads, (int count), (count))
OFFLOADCC_FORWARD(void, set_schedule, (unsigned kind, int chunk), (kind, chunk))

/* GCC's library has no locks with hints, and a hint may be ignored. */
#define OFFLOADCC_FORWARD_LOCK(kind)                                           \
  OFFLOADCC_FORWARD(void, init_##kind, (void *lock), (lock))                   \
  OFFLOADCC_FORWARD_TO(omp_init_##kind, void, init_##kind##_with_hint,         \
                       (void *lock, int hint), (lock, hint))                   \
  OFFLOADCC_FORWARD(void, destroy_##kind, (void *lock), (lock))                \
  OFFLOADCC_FORWARD(void, set_##kind, (void *lock), (lock))                    \
  OFFLOADCC_FORWARD(void, unset_##kind, (void *lock), (lock))                  \
  OFFLOADCC_FORWARD(int, test_##kind, (void *lock), (lock))
OFFLOADCC_FORWARD_LOCK(lock)
OFFLOADCC_FORWARD_LOCK(nest_lock)
/* clang-format on */

/* Clang passes a source location and a thread's number to nearly all of the
 * following. Neither is needed. */
#define OFFLOADCC_CALLER void *location, int32_t thread

OFFLOADCC_LOCAL int32_t __kmpc_global_thread_num(void *location) { return 0; }

OFFLOADCC_LOCAL void __kmpc_push_num_threads(OFFLOADCC_CALLER, int32_t count) {
  offloadcc_openmp_team_request(count);
}

/* The body takes two pointers to thread numbers, and then one word for each
 * variable that it captures. */
OFFLOADCC_LOCAL void __kmpc_fork_call(void *location, int32_t count, void *body,
                                      ...) {
  static int32_t thread;
  void *arguments[count + OFFLOADCC_TEAM_ARGUMENTS];
  arguments[0] = arguments[1] = &thread;
  __builtin_va_list captured;
  __builtin_va_start(captured, body);
  for (int32_t i = 0; i < count; i++)
    arguments[i + 2] = __builtin_va_arg(captured, void *);
  __builtin_va_end(captured);
  offloadcc_openmp_team_run(body, arguments, count + 2);
}

OFFLOADCC_LOCAL void __kmpc_serialized_parallel(OFFLOADCC_CALLER) {
  offloadcc_openmp_team_enter_alone();
}

OFFLOADCC_LOCAL void __kmpc_end_serialized_parallel(OFFLOADCC_CALLER) {
  offloadcc_openmp_team_leave_alone();
}

OFFLOADCC_LOCAL void __kmpc_barrier(OFFLOADCC_CALLER) {
  OFFLOADCC_OPENMP(void, GOMP_barrier, (void))();
}

OFFLOADCC_LOCAL int32_t __kmpc_single(OFFLOADCC_CALLER) {
  return OFFLOADCC_OPENMP(bool, GOMP_single_start, (void))();
}

OFFLOADCC_LOCAL void __kmpc_end_single(OFFLOADCC_CALLER) {}

OFFLOADCC_LOCAL int32_t __kmpc_master(OFFLOADCC_CALLER) {
  return offloadcc_omp_get_thread_num() == 0;
}

OFFLOADCC_LOCAL void __kmpc_end_master(OFFLOADCC_CALLER) {}

OFFLOADCC_LOCAL void __kmpc_critical(OFFLOADCC_CALLER, void *name) {
  OFFLOADCC_OPENMP(void, GOMP_critical_name_start, (void *))(name);
}

OFFLOADCC_LOCAL void __kmpc_end_critical(OFFLOADCC_CALLER, void *name) {
  OFFLOADCC_OPENMP(void, GOMP_critical_name_end, (void *))(name);
}

/* The result 1 has each thread add its part to the total, which it does here
 * under a lock. Clang adds the barrier of a loop without `nowait`. */
#define OFFLOADCC_REDUCTION(reduce)                                            \
  OFFLOADCC_LOCAL int32_t __kmpc_##reduce(OFFLOADCC_CALLER, int32_t count,     \
                                          uint64_t size, void *parts,          \
                                          void *combine, void *name) {         \
    __kmpc_critical(location, thread, name);                                   \
    return 1;                                                                  \
  }                                                                            \
  OFFLOADCC_LOCAL void __kmpc_end_##reduce(OFFLOADCC_CALLER, void *name) {     \
    __kmpc_end_critical(location, thread, name);                               \
  }
OFFLOADCC_REDUCTION(reduce)
OFFLOADCC_REDUCTION(reduce_nowait)

/* Clang makes every loop count from 0 in steps of 1. The high bits of a
 * schedule are modifiers, which device code does not keep. */
#define OFFLOADCC_LOOPS(suffix, Index, Step)                                   \
  OFFLOADCC_LOCAL void __kmpc_for_static_init_##suffix(                        \
      OFFLOADCC_CALLER, int32_t schedule, int32_t *ends_loop, Index *first,    \
      Index *last, Step *stride, Step step, Step chunk) {                      \
    offloadcc_iterations share = {0};                                          \
    offloadcc_openmp_loop_static(schedule & 0xff, *last, chunk, &share);       \
    *ends_loop = share.ends_loop;                                              \
    *first = (Index)share.first;                                               \
    *last = (Index)share.last;                                                 \
    *stride = (Step)share.stride;                                              \
  }                                                                            \
  OFFLOADCC_LOCAL void __kmpc_dispatch_init_##suffix(                          \
      OFFLOADCC_CALLER, int32_t schedule, Index first, Index last, Step step,  \
      Step chunk) {                                                            \
    offloadcc_openmp_loop_begin(schedule & 0xff, last, chunk);                 \
  }                                                                            \
  OFFLOADCC_LOCAL int32_t __kmpc_dispatch_next_##suffix(                       \
      OFFLOADCC_CALLER, int32_t *ends_loop, Index *first, Index *last,         \
      Step *stride) {                                                          \
    offloadcc_iterations share = {0};                                          \
    if (!offloadcc_openmp_loop_next(&share))                                   \
      return 0;                                                                \
    *ends_loop = share.ends_loop;                                              \
    *first = (Index)share.first;                                               \
    *last = (Index)share.last;                                                 \
    return 1;                                                                  \
  }
OFFLOADCC_LOOPS(4, int32_t, int32_t)
OFFLOADCC_LOOPS(4u, uint32_t, int32_t)
OFFLOADCC_LOOPS(8, int64_t, int64_t)
OFFLOADCC_LOOPS(8u, uint64_t, int64_t)

OFFLOADCC_LOCAL void __kmpc_for_static_fini(OFFLOADCC_CALLER) {}

OFFLOADCC_LOCAL void __kmpc_dispatch_deinit(OFFLOADCC_CALLER) {}

/* Clang emits a static function only if the source names it, and the calls that
 * it makes up do not count. The optimiser then drops those that are unused. */
#define OFFLOADCC_NAME_EACH_INDEX(name)                                        \
  (void)name##_4, (void)name##_4u, (void)name##_8, (void)name##_8u
__attribute__((used)) static void offloadcc_name_openmp_functions(void) {
  (void)__kmpc_global_thread_num, (void)__kmpc_push_num_threads;
  (void)__kmpc_fork_call, (void)__kmpc_barrier;
  (void)__kmpc_serialized_parallel, (void)__kmpc_end_serialized_parallel;
  (void)__kmpc_single, (void)__kmpc_end_single;
  (void)__kmpc_master, (void)__kmpc_end_master;
  (void)__kmpc_reduce, (void)__kmpc_end_reduce;
  (void)__kmpc_reduce_nowait, (void)__kmpc_end_reduce_nowait;
  (void)__kmpc_for_static_fini, (void)__kmpc_dispatch_deinit;
  OFFLOADCC_NAME_EACH_INDEX(__kmpc_for_static_init);
  OFFLOADCC_NAME_EACH_INDEX(__kmpc_dispatch_init);
  OFFLOADCC_NAME_EACH_INDEX(__kmpc_dispatch_next);
}
