#include <offloadcc/device.h>

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

struct worker {
  pthread_t handle;
  void *arena;
  const offloadcc_work *work;
  int64_t number, count;
};

static void *run(void *given) {
  struct worker *self = given;
  self->work->code(self->arena, self->work->arguments, self->number,
                   self->count);
  return NULL;
}

static const char *launch(void *arena, const offloadcc_work *work) {
  struct worker workers[16];
  const int64_t count = work->properties ? work->properties[0] : 1;
  int64_t started = 0;
  for (; started < count; ++started) {
    struct worker *next = &workers[started];
    *next = (struct worker){0, arena, work, started, count};
    if (pthread_create(&next->handle, NULL, run, next))
      break;
  }
  for (int64_t i = 0; i < started; ++i)
    pthread_join(workers[i].handle, NULL);
  return started < count ? "cannot start a thread" : NULL;
}

static void *create_arena(uint64_t size) {
  void *arena = NULL;
  return posix_memalign(&arena, 256, size) ? NULL : arena;
}

static const char *copy_in(void *arena, offloadcc_piece piece,
                           const void *from) {
  memcpy((char *)arena + piece.offset, from, piece.size);
  return NULL;
}

static const char *copy_out(void *arena, offloadcc_piece piece, void *into) {
  memcpy(into, (char *)arena + piece.offset, piece.size);
  return NULL;
}

static const offloadcc_device device = {
    .version = OFFLOADCC_DEVICE_VERSION,
    .target = "pool",
    .create_arena = create_arena,
    .destroy_arena = free,
    .copy_in = copy_in,
    .copy_out = copy_out,
    .launch = launch,
};
OFFLOADCC_DEVICE(device);
