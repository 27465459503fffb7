/* What kernels call to narrate their maps. It includes no header, whose names
 * could be the user's too. */
int offloadcc_print_to(int file, const char *format, ...) __asm__("dprintf");

/* The iterations that this thread is inside, and those of them that are not
 * shown, which hide their inner maps too. */
static __thread int offloadcc_depth, offloadcc_hidden;

#define offloadcc_narrate(format, ...)                                         \
  if (!offloadcc_hidden)                                                       \
  offloadcc_print_to(2, "printf: %*s" format "\n", 4 * offloadcc_depth, "",    \
                     __VA_ARGS__)

static inline void offloadcc_narrate_entry(const char *kind, const char *place,
                                           const char *index, long count,
                                           const char *arguments) {
  offloadcc_narrate("enter %s at %s: index %s, %ld iterations, arguments (%s)",
                    kind, place, index, count < 0 ? 0 : count, arguments);
}

static inline void offloadcc_narrate_iteration(const char *index, long value,
                                               long count, long shown) {
  if (value == shown && value < count - 1)
    offloadcc_narrate("  %s", "...");
  if (offloadcc_hidden || (value >= shown && value < count - 1))
    ++offloadcc_hidden;
  offloadcc_narrate("  iteration %s = %ld", index, value);
  ++offloadcc_depth;
}

static inline void offloadcc_narrate_iteration_end(void) {
  --offloadcc_depth;
  offloadcc_hidden -= offloadcc_hidden > 0;
}

static inline void offloadcc_narrate_exit(const char *kind, const char *place) {
  offloadcc_narrate("exit %s at %s", kind, place);
}
