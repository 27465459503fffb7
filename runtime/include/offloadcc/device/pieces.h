/* The pieces into which threads divide a map that may stop the run. */
enum { OFFLOADCC_RUNNING = 1, OFFLOADCC_WAITING, OFFLOADCC_DONE };
typedef struct {
  uint8_t is_ending, states[4095];
} offloadcc_pieces;
#define offloadcc_piece_new() ((void *)&(offloadcc_pieces){0})

static __thread struct {
  offloadcc_pieces *all;
  uint64_t number;
} offloadcc_piece;

#define OFFLOADCC_SEEN(place) __atomic_load_n(&(place), __ATOMIC_SEQ_CST)

static inline void offloadcc_piece_is(uint8_t state) {
  offloadcc_pieces *all = offloadcc_piece.all;
  if (offloadcc_piece.number < sizeof all->states)
    __atomic_store_n(all->states + offloadcc_piece.number, state,
                     __ATOMIC_SEQ_CST);
}

/* Waits for the earlier pieces, since those may stop the run too. Exit handlers
 * also free what the later ones use. But one of those may never end, as the
 * plain loop would not have run it. */
__attribute__((cold)) static void offloadcc_piece_stops(bool may_exit) {
  offloadcc_pieces *all = offloadcc_piece.all;
  offloadcc_piece_is(OFFLOADCC_WAITING);
  for (uint64_t k = 0; k < offloadcc_piece.number && k < sizeof all->states;
       k++)
    while (OFFLOADCC_SEEN(all->states[k]) != OFFLOADCC_DONE)
      offloadcc_sleep(100);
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
  offloadcc_piece_is(OFFLOADCC_RUNNING);
  while (OFFLOADCC_SEEN(offloadcc_piece.all->is_ending)) {
    offloadcc_piece_is(OFFLOADCC_WAITING);
    offloadcc_sleep(100000);
  }
}

static inline void offloadcc_piece_end(void) {
  offloadcc_piece_is(OFFLOADCC_DONE);
  offloadcc_await_pieces = 0;
}
