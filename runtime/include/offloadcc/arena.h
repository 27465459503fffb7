/* The arena is the one device buffer that holds all the data of a region. This
 * is its head, as both the runtime and device code see it. Offsets count bytes
 * from the start of the arena. Include the fixed-width integer types first. */
#ifndef OFFLOADCC_ARENA_H
#define OFFLOADCC_ARENA_H

/* Host memory that has a copy in the arena. Ranges lie at least
 * OFFLOADCC_RANGE_GAP apart in the arena. `host` and `offset` are equal modulo
 * OFFLOADCC_RANGE_ALIGNMENT. The table at `range_offset` is sorted by `host`,
 * and the word before it is the offset of one that is sorted by `offset`. */
typedef struct {
  uint64_t host;
  uint64_t size;
  uint64_t offset;
} offloadcc_range;

typedef struct {
  /* Zero, or one more than the index of the first failure's message, or
   * OFFLOADCC_LAST_WORDS with the lowest thread that has left such a record. */
  uint32_t failure;
  /* The 64-bit words of output asked for. Past the capacity, output is lost. */
  uint32_t output_used;
  /* If not zero, the failure is that this host address is in no range. */
  uint64_t failed_address;
  uint64_t output_offset;
  /* In words. The high half is the number of the launch that has failed. */
  uint64_t output_capacity;
  uint64_t range_offset;
  uint64_t range_count;
  /* OFFLOADCC_SINK_SIZE bytes that stand in for an address in no range. */
  uint64_t sink_offset;
  /* The 64-bit slots follow. */
} offloadcc_arena;

/* Output is a list of records. The first word of each has a message index in
 * its low half, and the number of words that follow in its high half. For a
 * printf there is one word for each argument: an integer, the bits of a double,
 * a host address, or for %s the word index of a text record. A text record has
 * the index OFFLOADCC_TEXT_RECORD and holds bytes up to a zero. */
#define OFFLOADCC_TEXT_RECORD 0xffffffffu

/* In the index of a record whose format ends the run. Its first word is what
 * its thread has stored to `failure`. */
#define OFFLOADCC_LAST_WORDS 0x80000000u

enum {
  OFFLOADCC_RANGE_GAP = 256,
  OFFLOADCC_RANGE_ALIGNMENT = 128,
  OFFLOADCC_SINK_SIZE = 4096
};

#endif
