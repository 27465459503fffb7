/* Allocation on a CPU. These are the host's own functions, so either side may
 * free what the other has allocated. An alignment of zero is the usual one. */

void *offloadcc_c_malloc(uint64_t size) __asm__("malloc")
    __attribute__((malloc));
void *offloadcc_c_aligned(uint64_t alignment,
                          uint64_t size) __asm__("aligned_alloc")
    __attribute__((malloc));
void *offloadcc_resize(void *block, uint64_t size) __asm__("realloc");
void offloadcc_c_free(void *block) __asm__("free");

#define offloadcc_new_block(size, alignment)                                   \
  ((alignment) ? offloadcc_c_aligned(alignment, size)                          \
               : offloadcc_c_malloc(size))
#define offloadcc_delete_block(block, alignment) offloadcc_c_free(block)

/* `operator new` and `operator delete`. The form that throws nothing is slower,
 * so it is kept for sizes that may well be refused. */
#define OFFLOADCC_OPERATORS(form, allocating, freeing)                         \
  void *offloadcc_cxx_small_new_##form(uint64_t) __asm__(allocating)           \
      __attribute__((malloc, returns_nonnull));                                \
  void *offloadcc_cxx_new_##form(uint64_t, const char *) __asm__(              \
      allocating "RKSt9nothrow_t") __attribute__((malloc));                    \
  void *offloadcc_cxx_aligned_new_##form(                                      \
      uint64_t, uint64_t,                                                      \
      const char *) __asm__(allocating "St11align_val_tRKSt9nothrow_t")        \
      __attribute__((malloc));                                                 \
  void offloadcc_cxx_delete_##form(void *) __asm__(freeing);                   \
  void offloadcc_cxx_aligned_delete_##form(void *, uint64_t) __asm__(          \
      freeing "St11align_val_t");                                              \
  OFFLOADCC_FUNCTION void *offloadcc_new_##form(uint64_t size,                 \
                                                uint64_t alignment) {          \
    if (alignment)                                                             \
      return offloadcc_cxx_aligned_new_##form(size, alignment, "");            \
    return size <= 65536 ? offloadcc_cxx_small_new_##form(size)                \
                         : offloadcc_cxx_new_##form(size, "");                 \
  }                                                                            \
  OFFLOADCC_FUNCTION void offloadcc_delete_##form(void *block,                 \
                                                  uint64_t alignment) {        \
    if (alignment)                                                             \
      offloadcc_cxx_aligned_delete_##form(block, alignment);                   \
    else                                                                       \
      offloadcc_cxx_delete_##form(block);                                      \
  }

OFFLOADCC_OPERATORS(fresh, "_Znwm", "_ZdlPv")
OFFLOADCC_OPERATORS(array, "_Znam", "_ZdaPv")

/* While a thread runs its share of a map, it keeps the small objects that it
 * deletes, for the next `new` of the same size. C++ allows that. Each list is
 * linked through the first word of its blocks. */
enum { OFFLOADCC_LISTS = 64 };
#ifdef __SANITIZE_ADDRESS__
enum { OFFLOADCC_MOST_SPARES = 0 };
#else
enum { OFFLOADCC_MOST_SPARES = 256 };
#endif
typedef void *__attribute__((may_alias)) offloadcc_link;
static __thread struct {
  /* How many more blocks may be kept, and a bit for each list in use. */
  uint64_t room, used;
  struct offloadcc_spare_list {
    offloadcc_link *first;
    uint64_t size;
  } lists[OFFLOADCC_LISTS];
} offloadcc_spares;

/* The C compiler can often do without a tiny object, if it sees both calls. */
#define offloadcc_may_be_spare(size)                                           \
  ((size) - 8 <= 16384 && !(__builtin_constant_p(size) && (size) <= 32))
#define offloadcc_list_for(size)                                               \
  (((size) / 4 + (size) / 256 + (size) / 4096) % OFFLOADCC_LISTS)

OFFLOADCC_FUNCTION __attribute__((always_inline)) void *
offloadcc_new_object(uint64_t size, uint64_t alignment) {
  struct offloadcc_spare_list *list =
      offloadcc_spares.lists + offloadcc_list_for(size);
  if (alignment || !offloadcc_may_be_spare(size) || !list->first ||
      list->size != size)
    return offloadcc_new_fresh(size, alignment);
  offloadcc_link *block = list->first;
  list->first = *block;
  offloadcc_spares.room++;
  return block;
}

#define offloadcc_delete_object offloadcc_delete_fresh

OFFLOADCC_FUNCTION __attribute__((always_inline)) void
offloadcc_delete_sized(void *block, uint64_t size, uint64_t alignment) {
  struct offloadcc_spare_list *list =
      offloadcc_spares.lists + offloadcc_list_for(size);
  if (alignment || !offloadcc_may_be_spare(size) || !offloadcc_spares.room ||
      !block || (list->first && list->size != size))
    return offloadcc_delete_fresh(block, alignment);
  *(offloadcc_link *)block = list->first;
  list->first = block;
  list->size = size;
  offloadcc_spares.room--;
  offloadcc_spares.used |= (uint64_t)1 << offloadcc_list_for(size);
}

OFFLOADCC_FUNCTION void offloadcc_reuse_blocks(bool starts) {
  for (; offloadcc_spares.used;
       offloadcc_spares.used &= offloadcc_spares.used - 1) {
    struct offloadcc_spare_list *list =
        offloadcc_spares.lists + __builtin_ctzll(offloadcc_spares.used);
    for (offloadcc_link *block; (block = list->first);
         offloadcc_delete_fresh(block, 0))
      list->first = *block;
  }
  offloadcc_spares.room = starts ? OFFLOADCC_MOST_SPARES : 0;
}
