/* What generated host glue calls in the runtime. Objects that users keep depend
 * on this: add to it, and never change what is here. */
#ifndef OFFLOADCC_ABI_H
#define OFFLOADCC_ABI_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { OFFLOADCC_ABI_VERSION = 1 };

/* One run of a kernel or block on a device that has its own memory. */
typedef struct offloadcc_region offloadcc_region;

/* The device code of one source file for one target. */
typedef struct offloadcc_image {
  const unsigned char *container; /* an LLVM OffloadBinary */
  const char *const *messages;    /* printf formats and failure texts */
  uint32_t message_count;
  void *state; /* the runtime's own; starts as null */
} offloadcc_image;

/* A kernel or block as built for one target. A CPU target has no image. In
 * place of a region it is given the FILE to print to, or null for standard
 * output. A variant whose `run` is null was left out of the link. */
typedef struct offloadcc_variant {
  const char *target;
  offloadcc_image *image;
  void (*run)(offloadcc_region *region, void **arguments);
} offloadcc_variant;

typedef struct offloadcc_entry {
  uint32_t abi_version;
  uint32_t variant_count;
  const offloadcc_variant *variants;
  const char *name;
  const char *location; /* "file:line:column" */
} offloadcc_entry;

/* Tells offloadcc_device_has, before any call, that the file has code for this
 * target. <offloadcc/device.h> has the other kinds of note. */
enum { OFFLOADCC_NOTE_TARGET = 3 };
#define OFFLOADCC_BUILT_FOR(target)                                            \
  __asm__(".pushsection .note.offloadcc, \"aR\", @note\n"                      \
          ".balign 4\n"                                                        \
          ".long 10, 2f - 1f, 3\n"                                             \
          ".asciz \"offloadcc\"\n"                                             \
          ".balign 4\n"                                                        \
          "1: .ascii \"" target "\"\n"                                         \
          "2: .balign 4\n"                                                     \
          ".popsection")

/* Picks a target and calls its variant. When that returns, what the device
 * wrote and printed is brought back. Any failure ends the program, unless
 * another variant can start the call again. So the functions that take a region
 * may not return, and a variant must hold nothing that needs releasing. */
void offloadcc_run(const offloadcc_entry *entry, void **arguments);

/* Fails as a launch does if the CPU lacks one of these features, which are
 * separated by spaces. "TARGET:NAME" counts only on that target. Otherwise it
 * sets `*checked`. */
void offloadcc_require_cpu(const offloadcc_entry *entry, const char *features,
                           int *checked);

/* Where an entry finds one of its parameters. */
typedef struct offloadcc_parameter {
  const char *name;
  uint32_t argument;
  uint32_t is_pointer; /* the object at the argument is a pointer */
  uint64_t size;       /* of that object, or zero if it is to be found */
} offloadcc_parameter;

typedef struct offloadcc_signature {
  const offloadcc_entry *entry;
  const offloadcc_parameter *parameters;
  uint32_t parameter_count;
  uint32_t uses_globals; /* some entry of its source file does */
} offloadcc_signature;

/* A variable that an entry's code for a CPU names. */
typedef struct offloadcc_global {
  const void *address;
  uint64_t size;
  uint32_t may_hold_pointers;
} offloadcc_global;

/* A signature whose `uses_globals` has this value starts a description, which
 * lets a capture leave more out. */
enum { OFFLOADCC_DESCRIBED = 2 };

typedef struct offloadcc_description {
  offloadcc_signature signature;
  /* For each parameter: whether its data may hold pointers. */
  const unsigned char *may_hold_pointers;
  const offloadcc_global *globals;
  uint32_t global_count;
} offloadcc_description;

/* offloadcc_run for a call that can be captured. */
void offloadcc_call(const offloadcc_signature *signature, void **arguments);

/* How the glue may run an entry on the CPU without the runtime, for as long as
 * `*barred` is zero. Both are set at most once, and `run` last. */
typedef struct offloadcc_shortcut {
  void (*run)(offloadcc_region *, void **);
  const unsigned char *barred;
} offloadcc_shortcut;

/* offloadcc_call, which also fills in the shortcut if the runtime would add
 * nothing to later calls. */
void offloadcc_call_or_shorten(const offloadcc_signature *signature,
                               void **arguments, offloadcc_shortcut *shortcut);

/* Calls `glue(arguments)` while the host goes on, or if `suspended`, once
 * offloadThreadStart says so. The `sizes[i]` bytes at `arguments[i]` are copied
 * first; a size of zero passes the address on as it is. */
struct offloadcc_thread *
offloadcc_spawn(void (*glue)(void **), void **arguments, const uint64_t *sizes,
                uint32_t count, uint32_t suspended, const char *location);

/* Calls `glue(arguments)` for an entry that the host has code of its own for.
 * Gives zero if the call is declined; nothing has then been changed. */
int offloadcc_offer(void (*glue)(void **), void **arguments);

/* The same for an OpenMP construct, which is declined inside a parallel region.
 * `threads` is its `num_threads`, or zero. */
int offloadcc_offer_construct(void (*glue)(void **), void **arguments,
                              int threads);

/* Whether OFFLOADCC_TARGET names a target other than a CPU. */
int offloadcc_names_device(void);

/* Each declines the call that is being offered. The first is for CPU code, the
 * second does not return, and the third is a variant that does nothing else. */
void offloadcc_decline(void);
void offloadcc_region_decline(offloadcc_region *region);
void offloadcc_declining(offloadcc_region *region, void **arguments);

/* A variant first names its data, then uploads it once, then launches.
 *
 * `begin` and `end` count bytes from an allocation's pointer. They may be
 * generous, and are cut down to the memory around that pointer; if either is
 * this, they stand for all of it. */
#define OFFLOADCC_UNBOUNDED INT64_MIN

/* Reads host memory of which the device then uses only this value. Memory that
 * cannot be read gives zeros. */
void offloadcc_peek(offloadcc_region *region, const void *address,
                    uint64_t size, void *into, const char *name);

enum {
  /* The pointer was peeked, and is invalid if the device never uses it. */
  OFFLOADCC_ALLOCATE_DOUBTFUL = 1,
  /* The memory is `extent` bytes that only the device has. */
  OFFLOADCC_ALLOCATE_FRAME = 2
};

/* Asks for room in the arena until the region ends. `extent` is the size of the
 * object at `pointer`, or zero if that is to be found. Allocations are numbered
 * from zero, and those that overlap share their room. */
void offloadcc_allocate(offloadcc_region *region, const void *pointer,
                        uint64_t extent, int64_t begin, int64_t end,
                        uint32_t flags, const char *name);

enum {
  /* Also copies in all that pointers in these bytes lead to. */
  OFFLOADCC_COPY_FOLLOW = 1,
  /* With that: also copies out what the device changes there. */
  OFFLOADCC_COPY_FOLLOW_WRITTEN = 2,
  /* Of a copy out: the device is sure to write every byte. */
  OFFLOADCC_COPY_OVERWRITTEN = 4
};

/* Asks for a copy at the upload. */
void offloadcc_copy_in(offloadcc_region *region, uint32_t allocation,
                       int64_t begin, int64_t end, uint32_t flags);

/* Asks for a copy, of the bytes that the device changes, when the region ends.
 */
void offloadcc_copy_out(offloadcc_region *region, uint32_t allocation,
                        int64_t begin, int64_t end, uint32_t flags);

/* Sets a slot of the arena to the offset of a shared global. */
void offloadcc_bind_data(offloadcc_region *region, uint32_t slot,
                         const void *address);

/* Sets a slot of the arena to a plain value, such as a function's address. */
void offloadcc_bind_value(offloadcc_region *region, uint32_t slot,
                          uint64_t value);

enum {
  OFFLOADCC_UPLOAD_PRINTS = 1,  /* the arena needs room for output */
  OFFLOADCC_UPLOAD_NO_HEAD = 2, /* no kernel uses the arena's head or tables */
  OFFLOADCC_UPLOAD_SCRATCH = 4, /* offloadcc_region_scratch may follow */
  OFFLOADCC_UPLOAD_POOL = 8     /* offloadcc_use_pool may follow */
};

/* Lays the shared data out in the arena and copies it to the device. */
void offloadcc_upload(offloadcc_region *region, uint32_t flags);

/* Where an allocation's pointer lies in the arena, or even outside it. Null
 * gives zero. */
uint64_t offloadcc_place(offloadcc_region *region, uint32_t allocation);

/* Gives the source location of the launches that follow, for the trace. */
void offloadcc_locate(offloadcc_region *region, const char *location);

/* Says that the kernel of the next launch allocates or frees. It then gets no
 * more threads than the pool has room for, so it must stride. */
void offloadcc_use_pool(offloadcc_region *region);

/* Says that a map runs in order, for the trace: in the next launch, or else in
 * this call on the CPU. Any thread of the call may say so. */
void offloadcc_trace_in_order(void);

typedef struct offloadcc_argument {
  const void *value;
  uint64_t size;
} offloadcc_argument;

/* Runs `kernel(arena, arguments...)`, in order with earlier launches. The
 * kernel strides over `count` iterations, so any number of threads is right. A
 * count of one takes one thread, and a smaller one does nothing. */
void offloadcc_launch(offloadcc_region *region, const char *kernel,
                      int64_t count, uint32_t argument_count,
                      const offloadcc_argument *arguments);

/* The same for a kernel that indexes its threads itself. It takes exactly as
 * many as `offloadcc_set_threads` gave. */
void offloadcc_launch_threads(offloadcc_region *region, const char *kernel,
                              uint32_t argument_count,
                              const offloadcc_argument *arguments);

/* Waits for the launches so far, and reads `size` bytes of the arena. */
void offloadcc_fetch(offloadcc_region *region, uint64_t offset, uint64_t size,
                     void *into);

/* Tests of a map before it runs, and memory for it. Each function has a form
 * for CPU code, where a position is an address, and one for a region, where it
 * is an offset into the arena. */

/* Whether two positions certainly lie in different objects. */
int offloadcc_host_apart(int64_t position, int64_t other);
int offloadcc_region_apart(offloadcc_region *region, int64_t position,
                           int64_t other);

/* The bytes of the heap block to whose start a position points. Zero if there
 * is none, or if it may as well point to the end of another. For CPU code only.
 */
int64_t offloadcc_host_block_size(int64_t position);

/* Temporary memory that is aligned to 64 bytes and is not initialised. It is
 * null if there is no room, or if `bytes` is negative. */
void *offloadcc_host_scratch(int64_t bytes);
uint64_t offloadcc_region_scratch(offloadcc_region *region, int64_t bytes);

/* Gives back the scratch memory that was taken last. Null is ignored. */
void offloadcc_host_release(void *scratch);
void offloadcc_region_release(offloadcc_region *region, uint64_t scratch);

/* Whether no iteration stores a byte that another touches. For group `g` and
 * iteration `i`, `ranges[2 * (g * count + i)]` is the position where its bytes
 * begin, and the next element where they end. The first `written` groups are
 * stores. OFFLOADCC_UNBOUNDED in any range makes the answer no. */
int offloadcc_host_disjoint(const int64_t *ranges, int64_t count,
                            int64_t groups, int64_t written);
int offloadcc_region_disjoint(offloadcc_region *region, uint64_t ranges,
                              int64_t count, int64_t groups, int64_t written);

#ifdef __cplusplus
}
#endif

#endif
