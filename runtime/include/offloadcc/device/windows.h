/* The memory in which the parts of a map update an array, as in `count[k]++`.
 * The first part has the array itself. Each other has a window: a copy of a
 * stretch of it that starts as the identity, and grows. An update that would
 * make a window far larger than its part goes to a log instead. So what is
 * added to what, and in which order, depends only on the parts and the data. */

void *offloadcc_reallocate(void *block, uint64_t bytes) __asm__("realloc");
void offloadcc_free(void *block) __asm__("free");

typedef struct {
  /* Where the array's first element would be, if the window reached it. */
  uint8_t *data;
  /* In bytes from there. */
  int64_t low, length;
  /* Pairs of such an offset and a value. */
  int64_t *log, logged, room;
  int64_t size, iterations, parts;
  uint64_t identity;
  /* What a window starts with. */
  int64_t first, end;
  uint8_t *block;
  int64_t capacity;
} offloadcc_window;

#define offloadcc_window_data(w) (((offloadcc_window *)(w))->data)
#define offloadcc_window_low(w) (((offloadcc_window *)(w))->low)
#define offloadcc_window_length(w) (((offloadcc_window *)(w))->length)
#define offloadcc_window_log(w) (((offloadcc_window *)(w))->log)
#define offloadcc_window_logged(w) (((offloadcc_window *)(w))->logged)

/* Fresh pages cost more than the updates, so the last map's are kept. */
static offloadcc_window *offloadcc_spare_windows __attribute__((unused));

static inline void offloadcc_window_free(offloadcc_window *all) {
  for (int64_t part = 0; all && part < all->parts; part++) {
    offloadcc_free(all[part].block);
    offloadcc_free(all[part].log);
  }
  offloadcc_free(all);
}

static inline void *offloadcc_window_room(void *block, int64_t bytes) {
  block = offloadcc_reallocate(block, bytes);
  if (!block)
    offloadcc_fail("there is no memory for the threads' copies of an array");
  return block;
}

static inline void offloadcc_window_fill(const offloadcc_window *w, uint8_t *to,
                                         int64_t bytes) {
  uint64_t word = w->identity;
  for (int64_t size = w->size; size < 8; size *= 2)
    word |= word << 8 * size;
  for (int64_t k = 0; k < bytes / 8; k++)
    __builtin_memcpy(to + 8 * k, &word, 8);
  __builtin_memcpy(to + bytes / 8 * 8, &word, bytes % 8);
}

__attribute__((noinline, unused)) static void
offloadcc_window_grow(offloadcc_window *w, int64_t low, int64_t end) {
  const int64_t before = w->length ? w->low - low : 0;
  if (w->capacity < end - low)
    w->block = offloadcc_window_room(w->block, (w->capacity = end - low) + 64);
  if (before)
    __builtin_memmove(w->block + before, w->block, w->length);
  offloadcc_window_fill(w, w->block, before);
  offloadcc_window_fill(w, w->block + before + w->length,
                        end - low - before - w->length);
  w->data = (uint8_t *)((uintptr_t)w->block - low);
  w->low = low;
  w->length = end - low;
}

/* Null if the stretch that each part needs from the start is not known. */
__attribute__((noinline, unused)) static void *
offloadcc_window_open(int64_t parts, int64_t iterations, uint8_t *array,
                      int64_t first, int64_t end, int64_t size,
                      uint64_t identity) {
  if (end == INT64_MIN)
    return 0;
  offloadcc_window *all =
      __atomic_exchange_n(&offloadcc_spare_windows, 0, __ATOMIC_ACQ_REL);
  if (!all || all->parts != parts) {
    offloadcc_window_free(all);
    all = offloadcc_window_room(0, parts * sizeof *all);
    __builtin_memset(all, 0, parts * sizeof *all);
  }
  for (offloadcc_window *w = all; w < all + parts; w++)
    *w = (offloadcc_window){.log = w->log,
                            .room = w->room,
                            .size = size,
                            .iterations = iterations,
                            .parts = parts,
                            .identity = identity,
                            .first = first,
                            .end = end,
                            .block = w->block,
                            .capacity = w->capacity};
  all->data = array;
  all->low = INT64_MIN / 2;
  all->length = INT64_MAX;
  return all;
}

static inline void *offloadcc_window_at(void *all, int64_t part) {
  offloadcc_window *w = (offloadcc_window *)all + part;
  if (!w->length && w->first < w->end)
    offloadcc_window_grow(w, w->first, w->end);
  return w;
}

/* The element for an update outside the window. */
__attribute__((noinline, unused)) static uint8_t *
offloadcc_window_miss(void *own, int64_t offset) {
  offloadcc_window *w = own;
  const int64_t spare = w->length > 8192 ? w->length / 8 : 1024;
  const int64_t low = w->length ? w->low : offset, end = low + w->length;
  const int64_t needed = offset < low ? end - offset : offset - low;
  if (needed <= 65536 + 4 * w->size * (w->iterations + w->logged)) {
    const int64_t more = spare / w->size * w->size;
    offloadcc_window_grow(w, offset < low || !w->length ? offset - more : low,
                          offset < low ? end : offset + more);
    return (uint8_t *)((uintptr_t)w->data + offset);
  }
  if (w->logged == w->room) {
    w->room = 2 * w->room + 1024;
    w->log = offloadcc_window_room(w->log, 8 * w->room);
  }
  int64_t *entry = w->log + (w->logged += 2) - 2;
  entry[0] = offset;
  __builtin_memcpy(entry + 1, &w->identity, 8);
  return (uint8_t *)(entry + 1);
}

static inline void offloadcc_window_close(void *own) {
  offloadcc_window *all = own;
  int64_t bytes = 0;
  for (int64_t part = 0; all && part < all->parts; part++)
    bytes += all[part].capacity + 8 * all[part].room;
  if (all && bytes <= 128 << 20)
    all = __atomic_exchange_n(&offloadcc_spare_windows, all, __ATOMIC_ACQ_REL);
  offloadcc_window_free(all);
}
