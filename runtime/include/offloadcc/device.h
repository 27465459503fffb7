/* The device of a plugin, as the runtime drives it. docs/plugins.md has a whole
 * one. Objects that users keep depend on this: a change needs a new version. */
#ifndef OFFLOADCC_DEVICE_H
#define OFFLOADCC_DEVICE_H

#include <stdint.h>

enum { OFFLOADCC_DEVICE_VERSION = 1 };

/* An arena is one buffer of device memory, aligned to 256 bytes, with a stream
 * of work that is done in order. One thread uses it at a time, and other
 * threads may use other arenas meanwhile. This is some of its bytes. */
typedef struct offloadcc_piece {
  const char *name; /* of the variables there; null for the runtime's bytes */
  uint64_t offset, size;
} offloadcc_piece;

/* A kernel of the format "linked-c", run as thread `thread` of `threads`. */
typedef void offloadcc_kernel_code(uint8_t *memory, void **arguments,
                                   int64_t thread, int64_t threads);

/* One launch. What it points to lasts only until `launch` returns. */
typedef struct offloadcc_work {
  const char *kernel;
  void *program;               /* from `compile`, for a format of your own */
  offloadcc_kernel_code *code; /* for "linked-c" */
  /* The kernel strides over this many iterations, so any number of threads is
   * right. But a count of one takes one thread, and if `exact` it is the number
   * of threads. */
  uint64_t count;
  uint32_t exact;
  /* They follow the arena's memory, which is a kernel's first parameter. */
  uint32_t argument_count;
  void **arguments;
  const uint64_t *argument_sizes;
  /* The map's, in the order of Target::properties. Null for serial code. */
  const int64_t *properties;
} offloadcc_work;

enum {
  OFFLOADCC_DEFERS_COPY_IN = 1,
  OFFLOADCC_DEFERS_COPY_OUT = 2,
  OFFLOADCC_DEFERS_LAUNCH = 4
};

/* A function that returns text returns null, or else why it failed. With no
 * target named, a call that fails before its first launch goes on to the next
 * target, and so may a later one that has changed nothing. Otherwise the
 * program ends with that message. Those marked optional may be null.
 *
 * Only "linked-c" kernels whose launches are not deferred round as the caller
 * does. Any other device refuses a caller that does not round to nearest. */
typedef struct offloadcc_device {
  uint32_t version; /* OFFLOADCC_DEVICE_VERSION */
  const char *target;
  /* The operations that do not block: they may return before their work is
   * done. The runtime calls `wait` before it relies on one, and only then. */
  uint32_t defers;
  uint64_t largest_arena; /* zero for no limit */

  /* Optional. A process opens one device, once. Without `count` there is one.
   */
  uint32_t (*count)(void);
  const char *(*open)(uint32_t number);

  /* Returns null if there is not that much memory. */
  void *(*create_arena)(uint64_t size);
  void (*destroy_arena)(void *arena);

  /* Optional. Variables get their place in an arena, and lose it. */
  void (*allocate)(void *arena, offloadcc_piece piece);
  void (*release)(void *arena, offloadcc_piece piece);
  const char *(*copy_in)(void *arena, offloadcc_piece piece, const void *from);
  const char *(*copy_out)(void *arena, offloadcc_piece piece, void *into);

  /* Optional for "linked-c". Is called once for each image. */
  const char *(*compile)(const char *source, uint64_t size, const char *flags,
                         void **program);
  const char *(*launch)(void *arena, const offloadcc_work *work);
  /* Optional if nothing is deferred. */
  const char *(*wait)(void *arena);
} offloadcc_device;

typedef struct offloadcc_kernel {
  const char *name;
  offloadcc_kernel_code *code;
} offloadcc_kernel;

/* The kernels of one image of the format "linked-c". */
typedef struct offloadcc_kernels {
  const char *image;
  const offloadcc_kernel *list; /* up to one with no name */
} offloadcc_kernels;

/* The runtime finds an object through an ELF note that holds the distance to
 * it. Unlike a constructor, that works before any code of the program has run,
 * as in a replay. */
enum { OFFLOADCC_NOTE_DEVICE = 1, OFFLOADCC_NOTE_KERNELS = 2 };
#define OFFLOADCC_NOTE(kind, Type, object)                                     \
  __attribute__((used)) static const Type *const                               \
      offloadcc_note_##kind __asm__("offloadcc_note_" #kind) = &(object);      \
  __asm__(".pushsection .note.offloadcc, \"aR\", @note\n"                      \
          ".balign 4\n"                                                        \
          ".long 10, 4, " #kind "\n"                                           \
          ".asciz \"offloadcc\"\n"                                             \
          ".balign 4\n"                                                        \
          ".long offloadcc_note_" #kind " - .\n"                               \
          ".popsection")

/* Makes a device known to the runtime. Use it once in a file. */
#define OFFLOADCC_DEVICE(object) OFFLOADCC_NOTE(1, offloadcc_device, object)

#endif
