/* Each name of <offloadcc/abi.h>, <offloadcc/arena.h> and <offloadcc/device.h> in release 0.1, with
 * the value, place or type that objects of that release count on. */
#include <offloadcc/abi.h>
#include <offloadcc/arena.h>
#include <offloadcc/device.h>
#include <stddef.h>

#define VALUE(name, value) _Static_assert(name == value, #name)
#define FIELD(record, name, offset, Type) \
  _Static_assert(offsetof(record, name) == offset && \
                 __builtin_types_compatible_p(__typeof__(((record *)0)->name), Type), #name)
#define FUNCTION(name, Type) \
  _Static_assert(__builtin_types_compatible_p(__typeof__(name), Type), #name); \
  __typeof__(name) *linked_##name = name

VALUE(OFFLOADCC_ABI_VERSION, 1);
VALUE(OFFLOADCC_ALLOCATE_DOUBTFUL, 1);
VALUE(OFFLOADCC_ALLOCATE_FRAME, 2);
VALUE(OFFLOADCC_COPY_FOLLOW, 1);
VALUE(OFFLOADCC_COPY_FOLLOW_WRITTEN, 2);
VALUE(OFFLOADCC_COPY_OVERWRITTEN, 4);
VALUE(OFFLOADCC_UPLOAD_PRINTS, 1);
VALUE(OFFLOADCC_UPLOAD_NO_HEAD, 2);
VALUE(OFFLOADCC_RANGE_GAP, 256);
VALUE(OFFLOADCC_RANGE_ALIGNMENT, 128);
VALUE(OFFLOADCC_SINK_SIZE, 4096);
VALUE(OFFLOADCC_DEVICE_VERSION, 1);
VALUE(OFFLOADCC_DEFERS_COPY_IN, 1);
VALUE(OFFLOADCC_DEFERS_COPY_OUT, 2);
VALUE(OFFLOADCC_DEFERS_LAUNCH, 4);
VALUE(OFFLOADCC_NOTE_DEVICE, 1);
VALUE(OFFLOADCC_NOTE_KERNELS, 2);
VALUE(OFFLOADCC_UNBOUNDED, INT64_MIN);
VALUE(OFFLOADCC_TEXT_RECORD, 0xffffffffu);

VALUE(sizeof(offloadcc_image), 32);
FIELD(offloadcc_image, container, 0, const unsigned char *);
FIELD(offloadcc_image, messages, 8, const char *const *);
FIELD(offloadcc_image, message_count, 16, uint32_t);
FIELD(offloadcc_image, state, 24, void *);

VALUE(sizeof(offloadcc_variant), 24);
FIELD(offloadcc_variant, target, 0, const char *);
FIELD(offloadcc_variant, image, 8, offloadcc_image *);
FIELD(offloadcc_variant, run, 16, void (*)(offloadcc_region *, void **));

VALUE(sizeof(offloadcc_entry), 32);
FIELD(offloadcc_entry, abi_version, 0, uint32_t);
FIELD(offloadcc_entry, variant_count, 4, uint32_t);
FIELD(offloadcc_entry, variants, 8, const offloadcc_variant *);
FIELD(offloadcc_entry, name, 16, const char *);
FIELD(offloadcc_entry, location, 24, const char *);

VALUE(sizeof(offloadcc_parameter), 24);
FIELD(offloadcc_parameter, name, 0, const char *);
FIELD(offloadcc_parameter, argument, 8, uint32_t);
FIELD(offloadcc_parameter, is_pointer, 12, uint32_t);
FIELD(offloadcc_parameter, size, 16, uint64_t);

VALUE(sizeof(offloadcc_signature), 24);
FIELD(offloadcc_signature, entry, 0, const offloadcc_entry *);
FIELD(offloadcc_signature, parameters, 8, const offloadcc_parameter *);
FIELD(offloadcc_signature, parameter_count, 16, uint32_t);
FIELD(offloadcc_signature, uses_globals, 20, uint32_t);

VALUE(sizeof(offloadcc_shortcut), 16);
FIELD(offloadcc_shortcut, run, 0, void (*)(offloadcc_region *, void **));
FIELD(offloadcc_shortcut, barred, 8, const unsigned char *);

VALUE(sizeof(offloadcc_argument), 16);
FIELD(offloadcc_argument, value, 0, const void *);
FIELD(offloadcc_argument, size, 8, uint64_t);

VALUE(sizeof(offloadcc_range), 24);
FIELD(offloadcc_range, host, 0, uint64_t);
FIELD(offloadcc_range, size, 8, uint64_t);
FIELD(offloadcc_range, offset, 16, uint64_t);

VALUE(sizeof(offloadcc_arena), 56);
FIELD(offloadcc_arena, failure, 0, uint32_t);
FIELD(offloadcc_arena, output_used, 4, uint32_t);
FIELD(offloadcc_arena, failed_address, 8, uint64_t);
FIELD(offloadcc_arena, output_offset, 16, uint64_t);
FIELD(offloadcc_arena, output_capacity, 24, uint64_t);
FIELD(offloadcc_arena, range_offset, 32, uint64_t);
FIELD(offloadcc_arena, range_count, 40, uint64_t);
FIELD(offloadcc_arena, sink_offset, 48, uint64_t);

VALUE(sizeof(offloadcc_piece), 24);
FIELD(offloadcc_piece, name, 0, const char *);
FIELD(offloadcc_piece, offset, 8, uint64_t);
FIELD(offloadcc_piece, size, 16, uint64_t);

VALUE(sizeof(offloadcc_work), 64);
FIELD(offloadcc_work, kernel, 0, const char *);
FIELD(offloadcc_work, program, 8, void *);
FIELD(offloadcc_work, code, 16, offloadcc_kernel_code *);
FIELD(offloadcc_work, count, 24, uint64_t);
FIELD(offloadcc_work, exact, 32, uint32_t);
FIELD(offloadcc_work, argument_count, 36, uint32_t);
FIELD(offloadcc_work, arguments, 40, void **);
FIELD(offloadcc_work, argument_sizes, 48, const uint64_t *);
FIELD(offloadcc_work, properties, 56, const int64_t *);

VALUE(sizeof(offloadcc_device), 120);
FIELD(offloadcc_device, version, 0, uint32_t);
FIELD(offloadcc_device, target, 8, const char *);
FIELD(offloadcc_device, defers, 16, uint32_t);
FIELD(offloadcc_device, largest_arena, 24, uint64_t);
FIELD(offloadcc_device, count, 32, uint32_t (*)(void));
FIELD(offloadcc_device, open, 40, const char *(*)(uint32_t));
FIELD(offloadcc_device, create_arena, 48, void *(*)(uint64_t));
FIELD(offloadcc_device, destroy_arena, 56, void (*)(void *));
FIELD(offloadcc_device, allocate, 64, void (*)(void *, offloadcc_piece));
FIELD(offloadcc_device, release, 72, void (*)(void *, offloadcc_piece));
FIELD(offloadcc_device, copy_in, 80, const char *(*)(void *, offloadcc_piece, const void *));
FIELD(offloadcc_device, copy_out, 88, const char *(*)(void *, offloadcc_piece, void *));
FIELD(offloadcc_device, compile, 96, const char *(*)(const char *, uint64_t, const char *, void **));
FIELD(offloadcc_device, launch, 104, const char *(*)(void *, const offloadcc_work *));
FIELD(offloadcc_device, wait, 112, const char *(*)(void *));

VALUE(sizeof(offloadcc_kernel), 16);
FIELD(offloadcc_kernel, name, 0, const char *);
FIELD(offloadcc_kernel, code, 8, offloadcc_kernel_code *);

VALUE(sizeof(offloadcc_kernels), 16);
FIELD(offloadcc_kernels, image, 0, const char *);
FIELD(offloadcc_kernels, list, 8, const offloadcc_kernel *);

FUNCTION(offloadcc_run, void (const offloadcc_entry *, void **));
FUNCTION(offloadcc_require_cpu, void (const offloadcc_entry *, const char *, int *));
FUNCTION(offloadcc_call, void (const offloadcc_signature *, void **));
FUNCTION(offloadcc_call_or_shorten, void (const offloadcc_signature *, void **, offloadcc_shortcut *));
FUNCTION(offloadcc_spawn, struct offloadcc_thread *(void (*)(void **), void **, const uint64_t *, uint32_t, uint32_t, const char *));
FUNCTION(offloadcc_peek, void (offloadcc_region *, const void *, uint64_t, void *, const char *));
FUNCTION(offloadcc_allocate, void (offloadcc_region *, const void *, uint64_t, int64_t, int64_t, uint32_t, const char *));
FUNCTION(offloadcc_copy_in, void (offloadcc_region *, uint32_t, int64_t, int64_t, uint32_t));
FUNCTION(offloadcc_copy_out, void (offloadcc_region *, uint32_t, int64_t, int64_t, uint32_t));
FUNCTION(offloadcc_bind_data, void (offloadcc_region *, uint32_t, const void *));
FUNCTION(offloadcc_bind_value, void (offloadcc_region *, uint32_t, uint64_t));
FUNCTION(offloadcc_upload, void (offloadcc_region *, uint32_t));
FUNCTION(offloadcc_place, uint64_t (offloadcc_region *, uint32_t));
FUNCTION(offloadcc_locate, void (offloadcc_region *, const char *));
FUNCTION(offloadcc_launch, void (offloadcc_region *, const char *, int64_t, uint32_t, const offloadcc_argument *));
FUNCTION(offloadcc_launch_threads, void (offloadcc_region *, const char *, uint32_t, const offloadcc_argument *));
FUNCTION(offloadcc_fetch, void (offloadcc_region *, uint64_t, uint64_t, void *));

static const offloadcc_device device = {.version = 1, .target = "unused"};
OFFLOADCC_DEVICE(device);

int main(void) { return 0; }
