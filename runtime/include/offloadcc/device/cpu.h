/* Support for generated C. It declares what it needs of the C library by hand,
 * so that no header's names get in the way of the user's. */
#include <stdbool.h>
#include <stdint.h>

#ifndef __clang__
#pragma GCC diagnostic ignored "-Waddress-of-packed-member"
#pragma GCC diagnostic ignored "-Wclobbered"
#pragma GCC diagnostic ignored "-Wpsabi"
#pragma GCC diagnostic ignored "-Wunknown-pragmas"
#endif

typedef struct offloadcc_region offloadcc_region;

int printf(const char *format, ...);
int offloadcc_print_into(void *stream, const char *format,
                         ...) __asm__("fprintf");
int offloadcc_flush(void *stream) __asm__("fflush");
int offloadcc_print_to(int file, const char *format, ...) __asm__("dprintf");
void offloadcc_exit(int status) __asm__("_Exit") __attribute__((noreturn));

/* The runtime's, which emitted source can do without. */
void offloadcc_release_output(void) __attribute__((weak));
void offloadcc_trace_in_order(void) __attribute__((weak));

#define offloadcc_in_order()                                                   \
  (offloadcc_trace_in_order ? offloadcc_trace_in_order() : (void)0)
#define offloadcc_position(pointer) ((int64_t)(pointer))

/* An asynchronous block prints to a stream that waits for the join. */
#define offloadcc_printf(output, ...)                                          \
  ((output) ? offloadcc_print_into(output, __VA_ARGS__) : printf(__VA_ARGS__))

/* The runtime's, for a format with directives. */
void offloadcc_print(void *output, const char *format, ...);

#define offloadcc_likely(condition) __builtin_expect(condition, 1)
#define offloadcc_unlikely(condition) __builtin_expect(condition, 0)
#define offloadcc_assume(condition)                                            \
  ((condition) ? (void)0 : __builtin_unreachable())

#define OFFLOADCC_FUNCTION __attribute__((unused)) static inline
#define OFFLOADCC_INFINITY __builtin_inf()
#define OFFLOADCC_NAN __builtin_nan("")

#define offloadcc_bitcast(To, From, value)                                     \
  (((union {                                                                   \
     From from;                                                                \
     To to;                                                                    \
   }){value})                                                                  \
       .to)

/* A call may come before the constructor that looks at the CPU. */
#define offloadcc_has_avx2()                                                   \
  (__builtin_cpu_supports("sse2") ? (void)0 : __builtin_cpu_init(),            \
   __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))

/* Whether the caller has enabled a trap, or does not round to nearest. */
#if defined(__x86_64__)
#define offloadcc_has_unusual_floats()                                         \
  __builtin_expect((__builtin_ia32_stmxcsr() & 0x7f80) != 0x1f80, 0)
#elif defined(__aarch64__)
#define offloadcc_has_unusual_floats()                                         \
  ({                                                                           \
    uint64_t control_;                                                         \
    __asm__ volatile("mrs %0, fpcr" : "=r"(control_));                         \
    __builtin_expect((control_ & 0xc09f00) != 0, 0);                           \
  })
#else
#define offloadcc_has_unusual_floats() true
#endif

/* Runs another version of an entry if the condition holds, and returns whether
 * it did. That version is weak, so that this source can be built without it. */
#define offloadcc_hand_on(variant, condition, region, arguments)               \
  ({                                                                           \
    __attribute__((weak, visibility("hidden"))) void variant(                  \
        offloadcc_region *, void **);                                          \
    variant && (condition) && (variant(region, arguments), true);              \
  })

/* Whoever builds emitted source may promise that one thread runs it. */
#ifdef OFFLOADCC_ONE_THREAD
#define offloadcc_atomic_add(pointer, amount)                                  \
  ({                                                                           \
    __auto_type target_ = (pointer);                                           \
    __typeof__(*target_) amount_ = (amount), old_ = *target_;                  \
    *target_ = old_ + amount_;                                                 \
    old_;                                                                      \
  })
#else
#define offloadcc_atomic_add(pointer, amount)                                  \
  ({                                                                           \
    __auto_type target_ = (pointer);                                           \
    __typeof__(*target_) amount_ = (amount), old_, new_;                       \
    __atomic_load(target_, &old_, __ATOMIC_RELAXED);                           \
    do                                                                         \
      new_ = old_ + amount_;                                                   \
    while (!__atomic_compare_exchange(target_, &old_, &new_, 1,                \
                                      __ATOMIC_RELAXED, __ATOMIC_RELAXED));    \
    old_;                                                                      \
  })
#endif

int offloadcc_sleep(unsigned microseconds) __asm__("usleep");

/* Set while this thread runs a piece of a map; see pieces.h. */
static __thread __attribute__((unused)) void (*offloadcc_await_pieces)(bool);

/* While `after` is not zero, this thread runs the group of lanes that starts at
 * `after - 1`, and may start it again in scalar code. */
static __thread __attribute__((unused)) struct {
  int64_t after, registers[64];
} offloadcc_retry;
int offloadcc_set_jump(void *registers) __asm__("_setjmp")
    __attribute__((returns_twice));
void offloadcc_jump(void *registers, int value) __asm__("_longjmp")
    __attribute__((noreturn));
#define offloadcc_retry_place() (&offloadcc_retry.after)
#define offloadcc_retries()                                                    \
  offloadcc_unlikely(offloadcc_set_jump(offloadcc_retry.registers))

/* Only one thread gets past this. The others wait here for the end. */
__attribute__((cold, unused)) static void offloadcc_await_end(bool may_exit) {
  static bool taken;
  static __thread bool by_this_thread;
  if (offloadcc_retry.after)
    offloadcc_jump(offloadcc_retry.registers, 1);
  if (offloadcc_await_pieces)
    offloadcc_await_pieces(may_exit);
  while (!by_this_thread && __atomic_test_and_set(&taken, __ATOMIC_RELAXED))
    offloadcc_sleep(100000);
  by_this_thread = true;
}

#define offloadcc_print_last(...)                                              \
  (offloadcc_await_end(true), offloadcc_print(__VA_ARGS__),                    \
   __builtin_unreachable())

__attribute__((noreturn, cold,
               unused)) static void offloadcc_fail(const char *message) {
  offloadcc_await_end(false);
  if (offloadcc_release_output)
    offloadcc_release_output();
  offloadcc_flush(0);
  offloadcc_print_to(2, "offloadcc: error: %s\n", message);
  offloadcc_exit(1);
}
