/* What device code does with the arena. A kernel that its user launches has
 * none, and then a pointer found in memory is the device's own. */

typedef OFFLOADCC_OUTER uint8_t *offloadcc_bytes;

OFFLOADCC_FUNCTION OFFLOADCC_OUTER offloadcc_arena *
offloadcc_head(offloadcc_bytes arena) {
  return (OFFLOADCC_OUTER offloadcc_arena *)arena;
}

OFFLOADCC_FUNCTION uint64_t offloadcc_slot(offloadcc_bytes arena, int slot) {
  return ((OFFLOADCC_OUTER uint64_t *)(offloadcc_head(arena) + 1))[slot];
}

/* Where one kernel leaves an argument that the next has no room for. */
#define offloadcc_spare_slot(arena, slot)                                      \
  ((arena) + sizeof(offloadcc_arena) + 8 * (slot))

/* Failures */

OFFLOADCC_FUNCTION void offloadcc_fail(offloadcc_bytes arena,
                                       uint32_t message) {
  offloadcc_swap32(&offloadcc_head(arena)->failure, 0u, message + 1);
}

OFFLOADCC_FUNCTION bool offloadcc_has_failed(offloadcc_bytes arena) {
  return arena &&
         *(volatile OFFLOADCC_OUTER uint32_t *)&offloadcc_head(arena)->failure;
}

/* Addresses */

/* The last range that starts at or before a host address or an offset. */
OFFLOADCC_FUNCTION OFFLOADCC_OUTER const offloadcc_range *
offloadcc_find(offloadcc_bytes arena, uint64_t key, bool byHost) {
  uint64_t table = offloadcc_head(arena)->range_offset;
  if (!byHost)
    table = ((OFFLOADCC_OUTER const uint64_t *)(arena + table))[-1];
  OFFLOADCC_OUTER const offloadcc_range *first =
      (OFFLOADCC_OUTER const offloadcc_range *)(arena + table);
  for (uint64_t count = offloadcc_head(arena)->range_count; count > 1;) {
    const uint64_t step = count / 2;
    if ((byHost ? first[step].host : first[step].offset) <= key)
      first += step;
    count -= step;
  }
  return first;
}

OFFLOADCC_FUNCTION offloadcc_bytes offloadcc_to_device(offloadcc_bytes arena,
                                                       uint64_t address) {
  if (!arena)
    return (offloadcc_bytes)address;
  OFFLOADCC_OUTER const offloadcc_range *range =
      offloadcc_find(arena, address, true);
  if (offloadcc_head(arena)->range_count && address - range->host < range->size)
    return arena + range->offset + (address - range->host);
  offloadcc_head(arena)->failed_address = address ? address : 1;
  return arena + offloadcc_head(arena)->sink_offset;
}

/* Whether an address was in no range, so that the sink has stood in for data.
 */
OFFLOADCC_FUNCTION bool offloadcc_has_missed(offloadcc_bytes arena) {
  return arena && offloadcc_head(arena)->failed_address;
}

/* A pointer a little outside its range still belongs to the nearest one. */
OFFLOADCC_FUNCTION uint64_t offloadcc_to_host(offloadcc_bytes arena,
                                              offloadcc_bytes pointer) {
  if (!arena || !pointer)
    return (uint64_t)pointer;
  const uint64_t offset = (uint64_t)pointer - (uint64_t)arena;
  OFFLOADCC_OUTER const offloadcc_range *range =
      offloadcc_find(arena, offset + OFFLOADCC_RANGE_GAP / 2, false);
  return range->host + (offset - range->offset);
}

/* The offset of a host address, which is not followed and so may lie a little
 * outside its range. A tagged address gives a number far beyond the arena. */
OFFLOADCC_FUNCTION uint64_t offloadcc_to_position(offloadcc_bytes arena,
                                                  uint64_t address) {
  if (address >> 62)
    return address >> 62 << 59 | address << 5 >> 5;
  if (!arena || !address || !offloadcc_head(arena)->range_count)
    return address;
  OFFLOADCC_OUTER const offloadcc_range *range =
      offloadcc_find(arena, address, true);
  if (address - range->host > range->size)
    range = offloadcc_find(arena, address + OFFLOADCC_RANGE_GAP / 2, true);
  return range->offset + (address - range->host);
}

/* Output */

OFFLOADCC_FUNCTION OFFLOADCC_OUTER uint64_t *
offloadcc_output(offloadcc_bytes arena) {
  return (OFFLOADCC_OUTER uint64_t *)(arena +
                                      offloadcc_head(arena)->output_offset);
}

/* The two halves of `output_capacity`. */
#define offloadcc_capacity(arena)                                              \
  (((OFFLOADCC_OUTER uint32_t *)&offloadcc_head(arena)->output_capacity)[0])
#define offloadcc_last_launch(arena) (&offloadcc_capacity(arena) + 1)

/* Starts a record and returns where, or the capacity if there is no room. The
 * count stops growing then, so that it cannot wrap around. */
OFFLOADCC_FUNCTION uint64_t offloadcc_start_record(offloadcc_bytes arena,
                                                   uint32_t message,
                                                   uint32_t words) {
  OFFLOADCC_OUTER uint32_t *used = &offloadcc_head(arena)->output_used;
  const uint64_t capacity = offloadcc_capacity(arena);
  if (offloadcc_add32(used, 0u) > capacity)
    return capacity;
  const uint64_t start = offloadcc_add32(used, words + 1);
  if (start + words >= capacity)
    return capacity;
  offloadcc_output(arena)[start] = (uint64_t)words << 32 | message;
  return start;
}

OFFLOADCC_FUNCTION OFFLOADCC_OUTER uint64_t *
offloadcc_reserve(offloadcc_bytes arena, uint32_t message, uint32_t words) {
  const uint64_t start = offloadcc_start_record(arena, message, words);
  if (start < offloadcc_capacity(arena))
    return offloadcc_output(arena) + start + 1;
  return (OFFLOADCC_OUTER uint64_t *)(arena +
                                      offloadcc_head(arena)->sink_offset);
}

OFFLOADCC_FUNCTION void offloadcc_put_text(offloadcc_bytes arena,
                                           uint64_t record, uint64_t position,
                                           int8_t character) {
  if (record < offloadcc_capacity(arena))
    ((OFFLOADCC_OUTER int8_t *)(offloadcc_output(arena) + record +
                                1))[position] = character;
}

OFFLOADCC_FUNCTION uint64_t offloadcc_reserve_text(offloadcc_bytes arena,
                                                   uint64_t length) {
  const uint64_t record = offloadcc_start_record(arena, OFFLOADCC_TEXT_RECORD,
                                                 (uint32_t)(length / 8 + 1));
  offloadcc_put_text(arena, record, length, 0);
  return record;
}

/* A failure ends the run with its launch, and later ones do nothing. */
#define offloadcc_end_with_launch(arena, launch)                               \
  offloadcc_swap32(offloadcc_last_launch(arena), 0u, launch)

OFFLOADCC_FUNCTION bool offloadcc_is_too_late(offloadcc_bytes arena,
                                              uint32_t launch) {
  const uint32_t last = *offloadcc_last_launch(arena);
  return last && last != launch;
}

/* Last words. Of the threads that end the run in the first launch in which any
 * does, the lowest speaks. */

#define offloadcc_speaker(thread) (OFFLOADCC_LAST_WORDS | (uint32_t)(thread))

/* Whether the sequential program would still be running. */
OFFLOADCC_FUNCTION bool offloadcc_may_print(offloadcc_bytes arena,
                                            uint32_t launch, int64_t thread) {
  const uint32_t failure = offloadcc_add32(&offloadcc_head(arena)->failure, 0u);
  return !failure ||
         (failure > offloadcc_speaker(thread) &&
          offloadcc_add32(offloadcc_last_launch(arena), 0u) == launch);
}

OFFLOADCC_FUNCTION bool offloadcc_claim_end(offloadcc_bytes arena,
                                            uint32_t launch, int64_t thread) {
  const uint32_t first =
      offloadcc_swap32(offloadcc_last_launch(arena), 0u, launch);
  if (first && first != launch)
    return false;
  for (uint32_t known = 0;;) {
    const uint32_t found = offloadcc_swap32(&offloadcc_head(arena)->failure,
                                            known, offloadcc_speaker(thread));
    if (found == known || found <= offloadcc_speaker(thread))
      return found == known;
    known = found;
  }
}

/* A failure without last words overrules those of a later thread. */
OFFLOADCC_FUNCTION void offloadcc_fail_in_turn(offloadcc_bytes arena,
                                               uint32_t launch, int64_t thread,
                                               uint32_t message) {
  offloadcc_fail(arena, message);
  if (offloadcc_may_print(arena, launch, thread) &&
      offloadcc_claim_end(arena, launch, thread))
    offloadcc_swap32(&offloadcc_head(arena)->failure, offloadcc_speaker(thread),
                     message + 1);
}

OFFLOADCC_FUNCTION OFFLOADCC_OUTER uint64_t *
offloadcc_reserve_last(offloadcc_bytes arena, uint32_t message, uint32_t words,
                       int64_t thread) {
  OFFLOADCC_OUTER uint64_t *record =
      offloadcc_reserve(arena, OFFLOADCC_LAST_WORDS | message, words + 1);
  *record = offloadcc_speaker(thread);
  return record + 1;
}
