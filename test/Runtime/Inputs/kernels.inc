/* For OpenCL and CUDA alike, after opencl.cl or cuda.cu, and arena.h. */

#define AT(type, offset) ((GLOBAL type *)(arena + (offset)))
#define HEAD AT(offloadcc_arena, 0)

FUNCTION uint64_t translate(GLOBAL char *arena, uint64_t host) {
  GLOBAL offloadcc_range *ranges = AT(offloadcc_range, HEAD->range_offset);
  uint64_t low = 0, high = HEAD->range_count;
  while (low < high) {
    uint64_t middle = (low + high) / 2;
    if (host < ranges[middle].host)
      high = middle;
    else if (host > ranges[middle].host + ranges[middle].size)
      low = middle + 1;
    else
      return ranges[middle].offset + (host - ranges[middle].host);
  }
  HEAD->failed_address = host;
  return HEAD->sink_offset;
}

KERNEL add(GLOBAL char *arena, uint64_t values, int64_t count, int amount) {
  for (int64_t i = THREAD; i < count; i += THREADS)
    AT(int, values)[i] += amount;
}

KERNEL copy_int(GLOBAL char *arena, uint64_t to, uint64_t from) {
  *AT(int, to) = *AT(int, from);
}

KERNEL copy_slots(GLOBAL char *arena, uint64_t to) {
  GLOBAL uint64_t *slots = AT(uint64_t, sizeof(offloadcc_arena));
  AT(uint64_t, to)[0] = *AT(int, slots[0]);
  AT(uint64_t, to)[1] = slots[2];
}

KERNEL count_threads(GLOBAL char *arena, uint64_t counter) {
  CLAIM(AT(uint32_t, counter), 1u);
}

/* A node is a pointer to the next, and a value. */
KERNEL bump_list(GLOBAL char *arena, uint64_t node, int64_t count) {
  for (int64_t i = 0; i < count && !HEAD->failed_address; ++i) {
    AT(int64_t, node)[1] += 1;
    if (i + 1 < count)
      node = translate(arena, *AT(uint64_t, node));
  }
}

KERNEL print_number(GLOBAL char *arena, int64_t number) {
  uint32_t at = CLAIM(&HEAD->output_used, 2u);
  AT(uint64_t, HEAD->output_offset)[at] = (uint64_t)1 << 32;
  AT(uint64_t, HEAD->output_offset)[at + 1] = number;
}

KERNEL print_too_much(GLOBAL char *arena) {
  CLAIM(&HEAD->output_used, (uint32_t)HEAD->output_capacity + 1u);
}

KERNEL fail(GLOBAL char *arena, uint32_t message) { HEAD->failure = message + 1; }
