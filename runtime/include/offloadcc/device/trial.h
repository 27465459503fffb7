/* An inspection or a first pass may take longer than the plain loop, and one
 * that fails always does. So where both give the same bits, a map times each
 * now and then, and keeps to the faster. This follows threads.h. Host threads
 * that race here only cost time. */

typedef struct {
  /* What was learnt counts only for counts of this magnitude. */
  uint64_t size;
  /* The calls that are left before the other way is tried. */
  int64_t calls;
  /* The latest times: of the plain loop, and with the inspection. */
  int64_t ns[2];
  bool is_plain, has_failed;
} offloadcc_trial;

#define offloadcc_trial_own()                                                  \
  ({                                                                           \
    static offloadcc_trial trial_;                                             \
    (void *)&trial_;                                                           \
  })

/* Whether the plain loop stands for an inspection that would fail. */
#define offloadcc_trial_has_failed(own)                                        \
  OFFLOADCC_GET(((offloadcc_trial *)(own))->has_failed)

/* The time, which is odd if this call is to inspect. Zero for a plain loop that
 * is not timed. */
static inline int64_t offloadcc_trial_begin(void *own, int64_t count) {
  offloadcc_trial *trial = own;
  const uint64_t size = offloadcc_size(1, count);
  if (OFFLOADCC_GET(trial->size) != size) {
    OFFLOADCC_SET(trial->size, size);
    OFFLOADCC_SET(trial->calls, 3);
    OFFLOADCC_SET(trial->is_plain, false);
  }
  const int64_t calls = OFFLOADCC_GET(trial->calls);
  OFFLOADCC_SET(trial->calls, calls - 1);
  const bool is_plain = OFFLOADCC_GET(trial->is_plain) == (calls > 0);
  return is_plain && calls > 2 ? 0 : (offloadcc_now() & -2) | !is_plain;
}

static inline void offloadcc_trial_end(void *own, int64_t began, bool passed) {
  offloadcc_trial *trial = own;
  if (!began)
    return;
  const int way = began & 1;
  const int64_t ns = ((offloadcc_now() - began + 1) & 0xffffffffff) + 1,
                calls = OFFLOADCC_GET(trial->calls);
  if (way)
    OFFLOADCC_SET(trial->has_failed, !passed);
  if (calls != 0 || ns < OFFLOADCC_GET(trial->ns[way]))
    OFFLOADCC_SET(trial->ns[way], ns);
  if (calls >= 0)
    return;
  /* The slower way gets about a fiftieth of the time. */
  const int64_t other = OFFLOADCC_GET(trial->ns[!way]) + 1;
  OFFLOADCC_SET(trial->is_plain, (ns < other) != way);
  OFFLOADCC_SET(trial->calls, 50 * (ns < other ? other / ns : ns / other));
}
