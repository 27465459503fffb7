/* Support for kernels that are C, and that a plugin's device calls. It declares
 * nothing else of the C library, so that no name gets in the way of the user's.
 */
#include <stdbool.h>

int printf(const char *format, ...);

#define OFFLOADCC_FUNCTION static inline
#define OFFLOADCC_OUTER
#define OFFLOADCC_SHARED
#define OFFLOADCC_INFINITY __builtin_inf()
#define OFFLOADCC_NAN __builtin_nan("")

static __thread int64_t offloadcc_this_thread, offloadcc_all_threads = 1;
#define offloadcc_thread() offloadcc_this_thread
#define offloadcc_threads() offloadcc_all_threads

#define offloadcc_bitcast(To, From, ...)                                       \
  (((union {                                                                   \
     From from;                                                                \
     To to;                                                                    \
   }){__VA_ARGS__})                                                            \
       .to)

#define offloadcc_add32 __sync_fetch_and_add
#define offloadcc_swap32 __sync_val_compare_and_swap

/* The data at an offset into the arena. Zero stands for null. */
#define offloadcc_at(arena, offset) ((offset) ? (arena) + (offset) : 0)

#define OFFLOADCC_STARTER(kernel)                                              \
  static void offloadcc_start_##kernel(uint8_t *memory, void **arguments,      \
                                       int64_t thread, int64_t threads) {      \
    offloadcc_this_thread = thread;                                            \
    offloadcc_all_threads = threads;                                           \
    (kernel)(memory, arguments);                                               \
  }
#define OFFLOADCC_KERNEL(kernel) {#kernel, offloadcc_start_##kernel}
#define OFFLOADCC_KERNELS(image)                                               \
  static const offloadcc_kernels offloadcc_all_kernels = {                     \
      image, offloadcc_kernel_list};                                           \
  OFFLOADCC_NOTE(2, offloadcc_kernels, offloadcc_all_kernels)
