/* The memory in which the parts of a map update an array, as in `count[k]++`.
 * The first part has the array itself. Each other has a window: a copy of a
 * stretch of it that starts as the identity, and grows. An update that would
 * make a window far larger than its part goes to a log instead. So what is
 * added to what, and in which order, depends only on the parts and the data.
 *
 * If samples show that the updates move along the array, as on a mesh, each
 * part has a stretch of the array itself instead, until it misses that often.
 */

void *offloadcc_reallocate(void *block, uint64_t bytes) __asm__("realloc");
void offloadcc_free(void *block) __asm__("free");
int64_t offloadcc_host_block_size(int64_t position) __attribute__((weak));

typedef struct {
  /* Where the array's first element would be, if the window reached it. */
  uint8_t *data;
  /* In elements from there. */
  int64_t low, length;
  /* Pairs of an index and a value. */
  int64_t *log, logged, room;
  int64_t size, iterations, parts;
  uint64_t identity;
  uintptr_t array;
  /* What a window starts with. */
  int64_t first, end;
  uint8_t *block;
  int64_t capacity;
  bool is_array;
  /* Where the part starts to update. The first also has the latest sample, and
   * how many have risen. */
  int64_t start, latest, risen;
} offloadcc_window;

enum { OFFLOADCC_SAMPLES_OF_PART = 4 };

#define offloadcc_window_data(w) (((offloadcc_window *)(w))->data)
#define offloadcc_window_low(w) (((offloadcc_window *)(w))->low)
#define offloadcc_window_length(w) (((offloadcc_window *)(w))->length)
#define offloadcc_window_copied(w)                                             \
  (((offloadcc_window *)(w))->is_array ? 0 : offloadcc_window_length(w))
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
  /* This need not fetch the lines that it overwrites. */
  if (!word) {
    __builtin_memset(to, 0, bytes);
    return;
  }
  for (int64_t size = w->size; size < 8; size *= 2)
    word |= word << 8 * size;
  for (int64_t k = 0; k < bytes / 8; k++)
    __builtin_memcpy(to + 8 * k, &word, 8);
  __builtin_memcpy(to + bytes / 8 * 8, &word, bytes % 8);
}

__attribute__((noinline, unused)) static void
offloadcc_window_grow(offloadcc_window *w, int64_t low, int64_t end) {
  const int64_t before = w->length ? (w->low - low) * w->size : 0,
                kept = w->length * w->size, bytes = (end - low) * w->size;
  const uintptr_t old =
      (uintptr_t)w->data + w->low * w->size - (uintptr_t)w->block;
  if (w->capacity < bytes)
    w->block = offloadcc_window_room(w->block, (w->capacity = bytes) + 128);
  /* A copy is aligned as the array is, for the sake of vectors. */
  uint8_t *to =
      w->block + (w->array + low * w->size - (uintptr_t)w->block) % 64;
  if (kept && to + before != w->block + old)
    __builtin_memmove(to + before, w->block + old, kept);
  offloadcc_window_fill(w, to, before);
  offloadcc_window_fill(w, to + before + kept, bytes - before - kept);
  w->data = (uint8_t *)((uintptr_t)to - low * w->size);
  w->low = low;
  w->length = end - low;
}

/* The bytes of an array that fills a heap block, if each part can afford them
 * all; else zero. No update of so small an array would go to a log. */
static inline int64_t offloadcc_window_whole(int64_t position, int64_t most) {
  const int64_t bytes =
      offloadcc_host_block_size ? offloadcc_host_block_size(position) : 0;
  return bytes <= most ? bytes : 0;
}

/* Null if the stretch that each part needs from the start, in bytes, is not
 * known. */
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
                            .array = (uintptr_t)array,
                            .first = first / size,
                            .end = end / size,
                            .block = w->block,
                            .capacity = w->capacity};
  all->data = array;
  all->low = INT64_MIN / 2;
  all->length = INT64_MAX;
  all->is_array = true;
  return all;
}

/* The iteration whose update is to be noted next, or -1 if there is none. */
static inline int64_t offloadcc_window_sample(void *own, int64_t count) {
  const offloadcc_window *all = own;
  const int64_t next = all->risen * all->iterations / OFFLOADCC_SAMPLES_OF_PART;
  if (all->parts < 2 || all->risen < 0 ||
      all->risen > OFFLOADCC_SAMPLES_OF_PART * all->parts)
    return -1;
  return next < count ? next : count - 1;
}

/* `at` is the element, or the least number if that iteration updates none. */
static inline void offloadcc_window_note(void *own, int64_t at) {
  offloadcc_window *all = own;
  const int64_t part = all->risen / OFFLOADCC_SAMPLES_OF_PART;
  if (all->risen % OFFLOADCC_SAMPLES_OF_PART == 0 && part < all->parts)
    all[part].start = at;
  const bool rises = at != INT64_MIN && (!all->risen || at > all->latest + 256);
  all->risen = rises ? all->risen + 1 : -1;
  all->latest = at;
}

/* Whether the samples of one array rose, and lie apart from another's if that
 * has other windows. Two names may lead to the same array. */
static inline bool offloadcc_window_may_claim(void *own, void *other) {
  const offloadcc_window *a = own, *b = other;
  return a->risen > 0 && b->risen > 0 &&
         (a == b ||
          (int64_t)a->data + (a->latest + 1) * a->size <=
              (int64_t)b->data + b->start * b->size ||
          (int64_t)b->data + (b->latest + 1) * b->size <=
              (int64_t)a->data + a->start * a->size);
}

static inline void offloadcc_window_claim(void *own) {
  offloadcc_window *all = own, *last = all + all->parts - 1;
  for (offloadcc_window *w = all; w <= last; w++) {
    w->data = all->data;
    w->low = w->start;
    w->length = (w < last ? w[1].start : all->latest + 1) - w->start;
    w->is_array = true;
  }
}

static inline void *offloadcc_window_at(void *all, int64_t part) {
  offloadcc_window *w = (offloadcc_window *)all + part;
  if (!w->length && w->first < w->end)
    offloadcc_window_grow(w, w->first, w->end);
  return w;
}

/* The element for an update outside the window. */
__attribute__((noinline, unused)) static uint8_t *
offloadcc_window_miss(void *own, int64_t at) {
  offloadcc_window *w = own;
  if (w->is_array && w->logged > w->iterations / 16)
    w->length = w->is_array = false;
  const int64_t more = w->length > 2048 ? w->length / 8 : 256;
  const int64_t low = w->length ? w->low : at, end = low + w->length;
  const int64_t needed = at < low ? end - at : at - low;
  if (!w->is_array &&
      needed <= 65536 / w->size + 4 * (w->iterations + w->logged)) {
    offloadcc_window_grow(w, at < low || !w->length ? at - more : low,
                          at < low ? end : at + more);
    return (uint8_t *)((uintptr_t)w->data + at * w->size);
  }
  if (w->logged == w->room) {
    w->room = 2 * w->room + 1024;
    w->log = offloadcc_window_room(w->log, 8 * w->room);
  }
  int64_t *entry = w->log + (w->logged += 2) - 2;
  entry[0] = at;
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
