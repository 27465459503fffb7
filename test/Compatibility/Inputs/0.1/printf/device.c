/* The device of the printf target: memory of its own, and one thread. */
#include <offloadcc/device.h>

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* These bytes read as NaN or -1, so data that was never copied in shows. */
enum { POISON = 0xff };

static void narrate(const char *event, offloadcc_piece piece) {
  if (piece.name)
    fprintf(stderr, "printf: %s %s: %" PRIu64 " bytes\n", event, piece.name,
            piece.size);
}

static void *create_arena(uint64_t size) {
  void *arena = NULL;
  return posix_memalign(&arena, 256, size) ? NULL : memset(arena, POISON, size);
}

/* An arena serves many calls, so what the last one left is poisoned again. */
static void allocate(void *arena, offloadcc_piece piece) {
  narrate("allocate", piece);
  memset((char *)arena + piece.offset, POISON, piece.size);
}

static void release(void *arena, offloadcc_piece piece) {
  narrate("free", piece);
}

static const char *copy_in(void *arena, offloadcc_piece piece,
                           const void *from) {
  narrate("copy in", piece);
  memcpy((char *)arena + piece.offset, from, piece.size);
  return NULL;
}

static const char *copy_out(void *arena, offloadcc_piece piece, void *into) {
  narrate("copy out", piece);
  memcpy(into, (char *)arena + piece.offset, piece.size);
  return NULL;
}

static const char *launch(void *arena, const offloadcc_work *work) {
  work->code(arena, work->arguments, 0, 1);
  return NULL;
}

static const offloadcc_device device = {
    .version = OFFLOADCC_DEVICE_VERSION,
    .target = "printf",
    .defers = 0, /* every operation blocks */
    .create_arena = create_arena,
    .destroy_arena = free,
    .allocate = allocate,
    .release = release,
    .copy_in = copy_in,
    .copy_out = copy_out,
    .launch = launch,
};
OFFLOADCC_DEVICE(device);
