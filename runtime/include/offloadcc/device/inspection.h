/* What a map asks of the runtime before it runs. Emitted source can do without
 * the runtime, and then no test passes. */
int offloadcc_host_apart(int64_t position, int64_t other) __attribute__((weak));
int offloadcc_host_disjoint(const int64_t *ranges, int64_t count,
                            int64_t groups, int64_t written)
    __attribute__((weak));
void *offloadcc_host_scratch(int64_t bytes) __attribute__((weak));
void offloadcc_host_release(void *scratch) __attribute__((weak));

void offloadcc_decline(void);

void *offloadcc_allocate_aligned(__SIZE_TYPE__ alignment,
                                 __SIZE_TYPE__ size) __asm__("aligned_alloc");
void offloadcc_free(void *block) __asm__("free");

/* These are macros, so that an object names only the functions that it needs.
 * The link goes by those names when it chooses the runtime. */
#define offloadcc_apart(position, other)                                       \
  (offloadcc_host_apart && offloadcc_host_apart(position, other))

#define offloadcc_disjoint(ranges, count, groups, written)                     \
  (offloadcc_host_disjoint &&                                                  \
   offloadcc_host_disjoint((const int64_t *)(ranges), count, groups, written))

#define offloadcc_scratch(bytes)                                               \
  ({                                                                           \
    const int64_t bytes_ = (bytes);                                            \
    (uint8_t *)(offloadcc_host_scratch ? offloadcc_host_scratch(bytes_)        \
                : bytes_ < 0 || bytes_ > INT64_MAX - 64                        \
                    ? 0                                                        \
                    : offloadcc_allocate_aligned(64, (bytes_ | 63) + 1));      \
  })

#define offloadcc_release(scratch)                                             \
  (offloadcc_host_release ? offloadcc_host_release(scratch)                    \
                          : offloadcc_free(scratch))

/* For a device, the host fetches this value and then keeps what follows from
 * it.
 */
#define offloadcc_fetched(value) (value)
