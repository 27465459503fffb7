/* Atomic additions that may wait until their thread ends its share of a map.
 * It sums them by address in a small table, and each sum is one atomic update.
 */
#ifdef OFFLOADCC_ONE_THREAD

#define offloadcc_add_later(pointer, amount)                                   \
  offloadcc_atomic_add(pointer, amount)
#define offloadcc_add_deferred() ((void)0)

#else

enum { OFFLOADCC_SUMS = 1024 };

/* A key is an address times 32, plus its size, plus 16 for a real. A free slot
 * has zero. */
typedef struct {
  uint64_t key;
  union {
    uint64_t whole;
    float single;
    double real;
  };
} offloadcc_sum_slot;

static __thread struct {
  offloadcc_sum_slot slots[OFFLOADCC_SUMS];
  uint16_t taken[OFFLOADCC_SUMS];
  int count;
} offloadcc_deferred;

static inline void offloadcc_add_slot(const offloadcc_sum_slot *slot) {
  void *at = (void *)(slot->key / 32);
  switch (slot->key % 32) {
  case 1:
    return (void)offloadcc_atomic_add((uint8_t *)at, slot->whole);
  case 2:
    return (void)offloadcc_atomic_add((uint16_t *)at, slot->whole);
  case 4:
    return (void)offloadcc_atomic_add((uint32_t *)at, slot->whole);
  case 8:
    return (void)offloadcc_atomic_add((uint64_t *)at, slot->whole);
  case 16 + 4:
    return (void)offloadcc_atomic_add((float *)at, slot->single);
  default:
    return (void)offloadcc_atomic_add((double *)at, slot->real);
  }
}

__attribute__((noinline, unused)) static void
offloadcc_take_slot(uint64_t index, uint64_t key) {
  offloadcc_sum_slot *slot = &offloadcc_deferred.slots[index];
  if (slot->key)
    offloadcc_add_slot(slot);
  else
    offloadcc_deferred.taken[offloadcc_deferred.count++] = index;
  slot->key = key;
}

#define OFFLOADCC_ADD_TO(sum)                                                  \
  (is_new_ ? (void)((sum) = amount_) : (void)((sum) += amount_))

#define offloadcc_add_later(pointer, amount)                                   \
  ({                                                                           \
    const __auto_type at_ = (pointer);                                         \
    const __typeof__(*at_) amount_ = (amount);                                 \
    const bool is_real_ = __builtin_classify_type(*at_) == 8; /* real */       \
    const uint64_t key_ = (uint64_t)at_ * 32 + sizeof *at_ + 16 * is_real_;    \
    const uint64_t index_ = (uint64_t)at_ / sizeof *at_ % OFFLOADCC_SUMS;      \
    offloadcc_sum_slot *slot_ = &offloadcc_deferred.slots[index_];             \
    const bool is_new_ = offloadcc_unlikely(slot_->key != key_);               \
    if (is_new_)                                                               \
      offloadcc_take_slot(index_, key_);                                       \
    !is_real_          ? OFFLOADCC_ADD_TO(slot_->whole)                        \
    : sizeof *at_ == 4 ? OFFLOADCC_ADD_TO(slot_->single)                       \
                       : OFFLOADCC_ADD_TO(slot_->real);                        \
    amount_;                                                                   \
  })

__attribute__((noinline, unused)) static void offloadcc_add_deferred(void) {
  while (offloadcc_deferred.count > 0) {
    offloadcc_sum_slot *slot =
        &offloadcc_deferred
             .slots[offloadcc_deferred.taken[--offloadcc_deferred.count]];
    offloadcc_add_slot(slot);
    slot->key = 0;
  }
}

#endif
