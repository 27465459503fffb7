/* The pieces into which threads divide a map that may stop the run, or throw.
 */
enum { OFFLOADCC_RUNNING = 1, OFFLOADCC_WAITING, OFFLOADCC_DONE };
typedef struct {
  uint8_t is_ending, states[4095];
  /* The first piece that an exception has left. */
  uint64_t first_thrown;
} offloadcc_pieces;
#define offloadcc_piece_new()                                                  \
  ((void *)&(offloadcc_pieces){.first_thrown = UINT64_MAX})

static __thread struct {
  offloadcc_pieces *all;
  uint64_t number;
} offloadcc_piece;

/* The runtime's, which emitted source can do without; see teams.h. */
void offloadcc_openmp_team_on_throw(uint64_t (*note)(void))
    __attribute__((weak));
void offloadcc_openmp_team_abandon(void) __attribute__((weak));

#define OFFLOADCC_SEEN(place) __atomic_load_n(&(place), __ATOMIC_SEQ_CST)

static inline void offloadcc_piece_is(uint8_t state) {
  offloadcc_pieces *all = offloadcc_piece.all;
  if (offloadcc_piece.number < sizeof all->states)
    __atomic_store_n(all->states + offloadcc_piece.number, state,
                     __ATOMIC_SEQ_CST);
}

__attribute__((cold)) static uint64_t offloadcc_piece_has_thrown(void) {
  offloadcc_pieces *all = offloadcc_piece.all;
  uint64_t first = OFFLOADCC_SEEN(all->first_thrown);
  while (offloadcc_piece.number < first &&
         !__atomic_compare_exchange_n(&all->first_thrown, &first,
                                      offloadcc_piece.number, false,
                                      __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST)) {
  }
  offloadcc_piece_is(OFFLOADCC_WAITING);
  offloadcc_await_pieces = 0;
  return offloadcc_piece.number;
}

/* Does not return if an earlier piece has thrown. */
static inline void offloadcc_piece_heed_throws(void) {
  if (OFFLOADCC_SEEN(offloadcc_piece.all->first_thrown) <
      offloadcc_piece.number)
    offloadcc_openmp_team_abandon();
}

/* Waits for the earlier pieces, since those may stop the run too. Exit handlers
 * also free what the later ones use. But one of those may never end, as the
 * plain loop would not have run it. */
__attribute__((cold)) static void offloadcc_piece_stops(bool may_exit) {
  offloadcc_pieces *all = offloadcc_piece.all;
  offloadcc_piece_is(OFFLOADCC_WAITING);
  for (uint64_t k = 0; k < offloadcc_piece.number && k < sizeof all->states;
       k++)
    while (OFFLOADCC_SEEN(all->states[k]) != OFFLOADCC_DONE) {
      offloadcc_piece_heed_throws();
      offloadcc_sleep(100);
    }
  __atomic_store_n(&all->is_ending, 1, __ATOMIC_SEQ_CST);
  int milliseconds = may_exit ? 10000 : 0;
  for (uint64_t k = 0; k < sizeof all->states; k++)
    while (OFFLOADCC_SEEN(all->states[k]) == OFFLOADCC_RUNNING &&
           milliseconds-- > 0)
      offloadcc_sleep(1000);
}

static inline void offloadcc_piece_begin(void *all, uint64_t number) {
  offloadcc_piece.all = all;
  offloadcc_piece.number = number;
  offloadcc_await_pieces = offloadcc_piece_stops;
  if (offloadcc_openmp_team_on_throw)
    offloadcc_openmp_team_on_throw(offloadcc_piece_has_thrown);
  offloadcc_piece_is(OFFLOADCC_RUNNING);
  offloadcc_piece_heed_throws();
  while (OFFLOADCC_SEEN(offloadcc_piece.all->is_ending)) {
    offloadcc_piece_is(OFFLOADCC_WAITING);
    offloadcc_sleep(100);
    offloadcc_piece_heed_throws();
  }
}

static inline void offloadcc_piece_end(void) {
  offloadcc_piece_is(OFFLOADCC_DONE);
  offloadcc_await_pieces = 0;
}
