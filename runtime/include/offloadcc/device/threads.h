/* Dividing a map among threads. */
#ifdef _OPENMP
int omp_get_max_threads(void);
#define OFFLOADCC_THREADS omp_get_max_threads()
#else
#define OFFLOADCC_THREADS 1
#endif

/* The iterations that a thread takes at a time. Several turns for each thread
 * even out uneven work. A whole number of groups keeps an iteration in the same
 * lane, and so its result the same, at any number of threads. */
static inline int64_t offloadcc_chunk(int64_t count, int64_t lanes) {
  const int64_t threads = OFFLOADCC_THREADS;
  return threads > 1 ? (count / (16 * threads) / lanes + 1) * lanes : count;
}

/* How many long iterations stay together. If wide groups would leave most
 * threads idle, that is a narrow group, or one iteration if threads get fewer
 * than `fewest` each. There is room for `most` such smaller units. */
static inline int64_t offloadcc_unit(int64_t count, int64_t wide,
                                     int64_t narrow, int64_t fewest,
                                     int64_t most) {
  const int64_t each = (count - 1) / OFFLOADCC_THREADS + 1;
  const int64_t unit = each > wide / 2 ? wide : each >= fewest ? narrow : 1;
  return count / unit < most ? unit : wide;
}

/* How many parts a map is cut into if each needs memory or a pass of its own.
 * Where the order of reals would show that, threads have no say. */
static inline int64_t offloadcc_parts(int64_t count, bool brief, bool fixed) {
  const int64_t wanted = count / (brief ? 8192 : 16);
  if (wanted < 2)
    return 1;
  const int64_t most = !fixed ? OFFLOADCC_THREADS : brief ? 8 : 32;
  return wanted < most && wanted < 256 ? wanted : most < 256 ? most : 256;
}

/* Whether an output is too large for the caches to be of use to its reader. */
static inline bool offloadcc_streams(int64_t count, int64_t bytes) {
  return count >= (32 << 20) / bytes &&
         count / OFFLOADCC_THREADS >= (4 << 20) / bytes;
}

/* Starting threads takes microseconds, which a brief map cannot win back. So a
 * map that was brief on threads is tried without them, and stays so while that
 * is faster. So, after many calls, is one of up to a millisecond or two, whose
 * threads may take cache lines from each other. Its `size` sums up the integers
 * that it is given; what was learnt counts only for that size. Host threads
 * that race here only cost time. */
typedef struct {
  uint64_t size;
  int64_t threaded_ns;
  /* Above zero, the calls left on one thread before one is timed. Below zero,
   * those left on all threads before one is tried again. */
  int64_t calls;
  /* For a longer map: its least time on threads, the calls that are left before
   * a try, and the time for which one thread has been faster. */
  int64_t least_ns, waits, alone_ns;
} offloadcc_pace;

#define OFFLOADCC_GET(place) __atomic_load_n(&(place), __ATOMIC_RELAXED)
#define OFFLOADCC_SET(place, value)                                            \
  __atomic_store_n(&(place), value, __ATOMIC_RELAXED)

#define offloadcc_own_pace()                                                   \
  ({                                                                           \
    static offloadcc_pace pace_;                                               \
    (void *)&pace_;                                                            \
  })

static inline uint64_t offloadcc_size(uint64_t size, int64_t value) {
  return size * 67 + __builtin_clzll((value < 0 ? ~value : value) | 1);
}

int offloadcc_read_clock(int clock, void *time) __asm__("clock_gettime");

/* Nanoseconds, cut to what a double holds exactly. Rounding would raise an
 * exception that the program did not. */
static inline int64_t offloadcc_now(void) {
  long time[2];
  offloadcc_read_clock(1 /* CLOCK_MONOTONIC */, time);
  return (time[0] * 1000000000 + time[1]) & 0xfffffffffffff;
}

/* Whether to run on one thread. `*began` is set if the run is to be timed. */
__attribute__((noinline, unused)) static bool
offloadcc_begin(void *own, uint64_t size, double *began) {
  offloadcc_pace *pace = own;
  const int64_t calls =
      OFFLOADCC_GET(pace->size) == size ? OFFLOADCC_GET(pace->calls) : 0;
  if (calls > 1 || calls < 0)
    OFFLOADCC_SET(pace->calls, calls > 0 ? calls - 1 : calls + 1);
  else if (OFFLOADCC_THREADS == 1)
    return true;
  else
    *began = (double)offloadcc_now();
  return calls > 0;
}

__attribute__((noinline, unused)) static void
offloadcc_end(void *own, uint64_t size, bool alone, double began) {
  offloadcc_pace *pace = own;
  const int64_t ns = (offloadcc_now() - (int64_t)began) & 0xfffffffffffff;
  int64_t least = OFFLOADCC_GET(pace->least_ns);
  if (alone) {
    const int64_t spent = OFFLOADCC_GET(pace->alone_ns);
    const bool wins = ns < least - least / 4 && spent < 100 * least;
    OFFLOADCC_SET(pace->alone_ns, wins ? spent + ns : 0);
    OFFLOADCC_SET(pace->least_ns, wins ? least : 0);
    OFFLOADCC_SET(pace->waits, 3);
    /* The longer a try took, the longer until the next. */
    OFFLOADCC_SET(pace->calls, ns <= OFFLOADCC_GET(pace->threaded_ns) ? 61
                               : wins || spent ? wins
                                               : -ns / 100);
    return;
  }
  const bool is_new = OFFLOADCC_GET(pace->size) != size;
  const int64_t waits =
      is_new ? 16 * OFFLOADCC_THREADS : OFFLOADCC_GET(pace->waits) - 1;
  least = ns < 50000 ? 0 : is_new || !least || ns < least ? ns : least;
  OFFLOADCC_SET(pace->least_ns, least);
  OFFLOADCC_SET(pace->waits, waits);
  /* One slow start must not keep a longer map from its threads. */
  OFFLOADCC_SET(pace->size, size);
  OFFLOADCC_SET(pace->threaded_ns, ns < 4000 ? ns : 4000);
  OFFLOADCC_SET(pace->calls, ns < 50000 || (waits <= 0 && least < 2000000));
}
