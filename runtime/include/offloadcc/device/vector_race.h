/* Whether gathers and divergent loops pay depends on the data. So such a map
 * has two forms that give the same bits, in lanes and scalar, and each thread
 * now and then times a slice of iterations in one and the next in the other.
 * This follows threads.h. */

enum { OFFLOADCC_UNTIMED, OFFLOADCC_LEADER, OFFLOADCC_CHALLENGER };

typedef struct {
  /* By how much lanes have been faster of late, from -256 to 256. */
  int lead;
  int stage;
  /* The iterations left in this stage, and those of a timed one. Both are
   * whole groups. */
  int64_t left, slice;
  /* The slices between two races. */
  int64_t pause;
  int64_t began, ns, done, leader_ns, leader_done;
} offloadcc_race;

#define offloadcc_own_race(favours_lanes)                                      \
  ({                                                                           \
    static __thread offloadcc_race race_ = {(favours_lanes) ? 8 : -8};         \
    (void *)&race_;                                                            \
  })

/* A slice must be long enough to warm the caches and the branch predictor. */
#define OFFLOADCC_SLICE_NS 20000

char *offloadcc_getenv(const char *name) __asm__("getenv");

/* Returns whether the user has chosen a form for good. */
static inline bool offloadcc_fix_race(offloadcc_race *race) {
  const char *wanted = offloadcc_getenv("OFFLOADCC_LANES");
  const bool always = wanted && __builtin_strcmp(wanted, "always") == 0,
             never = wanted && __builtin_strcmp(wanted, "never") == 0;
  if (always || never) {
    race->lead = always - never;
    race->left = INT64_MAX;
  }
  return always || never;
}

/* Weighs the race that has just ended. */
static inline void offloadcc_judge_race(offloadcc_race *race) {
  const int64_t own = 1024 * race->ns / race->done + 1,
                leader = 1024 * race->leader_ns / race->leader_done + 1;
  const int margin = (int)(256 * (own - leader) / (own + leader));
  race->lead = (2 * race->lead + (race->lead < 0 ? -margin : margin)) / 3;
  /* Races take about a hundredth of the time in the end. */
  const int64_t longest = 32 + 100 * (own - leader) / leader;
  race->pause = margin < 0                  ? 2
                : 4 * race->pause < longest ? 4 * race->pause
                                            : longest;
}

static __attribute__((noinline, unused)) void
offloadcc_next_stage(offloadcc_race *race, int64_t lanes) {
  const int ended = race->stage;
  if (race->slice == 0) {
    race->slice = lanes;
    if (offloadcc_fix_race(race))
      return;
  }
  race->stage = OFFLOADCC_LEADER;
  if (ended == OFFLOADCC_CHALLENGER) {
    offloadcc_judge_race(race);
    race->stage = OFFLOADCC_UNTIMED;
    if (race->leader_ns > 8 * OFFLOADCC_SLICE_NS && race->slice > lanes)
      race->slice /= 2;
  } else if (ended == OFFLOADCC_LEADER) {
    race->leader_ns = race->ns;
    race->leader_done = race->done;
    if (race->ns < OFFLOADCC_SLICE_NS && race->slice < 1 << 24)
      race->slice *= 2;
    else if (race->pause != 0)
      race->stage = OFFLOADCC_CHALLENGER;
    else /* The first slice has met cold memory. */
      race->pause = 2;
  }
  race->left =
      race->slice * (race->stage == OFFLOADCC_UNTIMED ? race->pause : 1);
  race->ns = race->done = 0;
}

/* A lap runs in one form from `next` up to the result. */
static inline int64_t offloadcc_start_lap(void *own, int64_t next, int64_t end,
                                          int64_t lanes) {
  offloadcc_race *race = own;
  if (race->left <= 0)
    offloadcc_next_stage(race, lanes);
  if (race->stage != OFFLOADCC_UNTIMED)
    race->began = offloadcc_now();
  int64_t stop = end - next > race->left ? next + race->left : end;
  /* LLVM unrolls no loop whose count it finds costly to compute. */
  __asm__("" : "+r"(stop));
  return stop;
}

static inline bool offloadcc_lap_has_lanes(const void *own) {
  const offloadcc_race *race = own;
  return (race->lead >= 0) != (race->stage == OFFLOADCC_CHALLENGER);
}

static inline void offloadcc_end_lap(void *own, int64_t count, int64_t lanes) {
  offloadcc_race *race = own;
  race->left -= (count + lanes - 1) / lanes * lanes;
  if (race->stage != OFFLOADCC_UNTIMED) {
    race->ns += (offloadcc_now() - race->began) & 0xffffffffff;
    race->done += count;
  }
}
