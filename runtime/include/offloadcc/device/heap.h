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

OFFLOADCC_OPERATORS(object, "_Znwm", "_ZdlPv")
OFFLOADCC_OPERATORS(array, "_Znam", "_ZdaPv")
