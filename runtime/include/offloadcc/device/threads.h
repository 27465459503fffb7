/* Dividing a map among threads. */
#ifdef _OPENMP
int omp_get_max_threads(void);
#endif

/* The iterations that a thread takes at a time. Several turns for each thread
 * even out uneven work. A whole number of groups keeps an iteration in the same
 * lane, and so its result the same, at any number of threads. */
static inline int64_t offloadcc_chunk(int64_t count, int64_t lanes) {
#ifdef _OPENMP
  const int64_t threads = count > lanes ? omp_get_max_threads() : 1;
  if (threads > 1)
    return (count / (16 * threads) / lanes + 1) * lanes;
#endif
  return count;
}
