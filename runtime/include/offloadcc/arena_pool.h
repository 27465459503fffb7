/* The pool is the memory from which device code allocates. It starts the last
 * range of the arena. This is its form, as both the runtime and device code see
 * it. Places in it count units from its start. */
#ifndef OFFLOADCC_ARENA_POOL_H
#define OFFLOADCC_ARENA_POOL_H

/* What stands for its address on the host. It lies above the frame's, and below
 * the bits of a tag. No usual number looks like it, so the runtime can tell a
 * pointer into the pool from other data. */
#define OFFLOADCC_POOL_ADDRESS 0x2b9de1c700000000UL
#define offloadcc_pool_holds(address)                                          \
  (((address) - OFFLOADCC_POOL_ADDRESS) >> 35 == 0)

enum { OFFLOADCC_POOL_UNIT = 16 };

/* What has gone wrong. */
enum { OFFLOADCC_POOL_RAN_OUT = 1, OFFLOADCC_POOL_FOREIGN_BLOCK = 2 };

typedef struct {
  /* The first unit that has not been handed out, and the end. */
  uint32_t used, units;
  /* Zero, or four times the index of a message plus what has gone wrong. The
   * message is a source location. */
  uint32_t trouble;
  /* So many shares follow, and then the blocks. */
  uint32_t threads;
} offloadcc_pool;

/* What one thread of any launch keeps. It starts as zeros. */
typedef struct {
  /* Zero, or a block that holds the first of its free blocks of each order. */
  uint32_t lists;
  /* The blocks that it has allocated, less those that it has freed. */
  uint32_t held;
} offloadcc_pool_share;

/* The unit before the 2 to the power of `order` that a block has. A pointer
 * that is further aligned has another before it, with only a `start`. */
typedef struct {
  uint32_t start;
  uint16_t order, is_held;
  uint32_t thread;
  /* The message that says where it was allocated, or the next free block. */
  uint32_t link;
} offloadcc_pool_block;

#endif
