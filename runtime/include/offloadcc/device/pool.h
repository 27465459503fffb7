/* Allocation on a device. A thread keeps the blocks that it frees for itself,
 * so no memory passes between the threads of a launch, and nothing needs a
 * lock. The runtime starts few enough threads that each has room. `site` is the
 * index of the message that says where the author's code allocates or frees. */

typedef OFFLOADCC_OUTER offloadcc_pool *offloadcc_pool_pointer;
typedef OFFLOADCC_OUTER offloadcc_pool_block *offloadcc_block_pointer;

OFFLOADCC_FUNCTION offloadcc_pool_pointer
offloadcc_pool_in(offloadcc_bytes arena) {
  OFFLOADCC_OUTER const offloadcc_range *ranges =
      (OFFLOADCC_OUTER const offloadcc_range *)(arena + offloadcc_head(arena)
                                                            ->range_offset);
  return (offloadcc_pool_pointer)(arena +
                                  ranges[offloadcc_head(arena)->range_count - 1]
                                      .offset);
}

OFFLOADCC_FUNCTION offloadcc_block_pointer
offloadcc_pool_unit(offloadcc_pool_pointer pool, uint64_t unit) {
  return (offloadcc_block_pointer)pool + unit;
}

OFFLOADCC_FUNCTION OFFLOADCC_OUTER offloadcc_pool_share *
offloadcc_pool_share_of(offloadcc_pool_pointer pool, int64_t thread) {
  return (OFFLOADCC_OUTER offloadcc_pool_share *)(pool + 1) + thread;
}

/* A block that has never been used, or zero. */
OFFLOADCC_FUNCTION uint32_t offloadcc_pool_cut(offloadcc_pool_pointer pool,
                                               uint32_t order) {
  const uint64_t wanted = ((uint64_t)1 << order) + 1;
  uint32_t first = offloadcc_add32(&pool->used, 0u);
  /* Many large additions at once could make the count wrap around. */
  if (order <= 10 && first + wanted <= pool->units)
    first = offloadcc_add32(&pool->used, (uint32_t)wanted);
  else
    while (first + wanted <= pool->units) {
      const uint32_t seen =
          offloadcc_swap32(&pool->used, first, (uint32_t)(first + wanted));
      if (seen == first)
        break;
      first = seen;
    }
  if (first + wanted > pool->units)
    return 0;
  offloadcc_pool_unit(pool, first)->order = (uint16_t)order;
  offloadcc_pool_unit(pool, first)->is_held = 0;
  return first;
}

/* Null if the thread has none, and there is no room for them. */
OFFLOADCC_FUNCTION OFFLOADCC_OUTER uint32_t *
offloadcc_pool_lists(offloadcc_pool_pointer pool, int64_t thread) {
  if (thread >= pool->threads)
    return 0;
  OFFLOADCC_OUTER offloadcc_pool_share *share =
      offloadcc_pool_share_of(pool, thread);
  const bool is_new = !share->lists;
  if (is_new)
    share->lists = offloadcc_pool_cut(pool, 3);
  if (!share->lists)
    return 0;
  OFFLOADCC_OUTER uint32_t *lists =
      (OFFLOADCC_OUTER uint32_t *)offloadcc_pool_unit(pool, share->lists + 1);
  if (is_new)
    for (int order = 0; order < 32; order++)
      lists[order] = 0;
  return lists;
}

OFFLOADCC_FUNCTION bool offloadcc_pool_refuse(offloadcc_pool_pointer pool,
                                              uint32_t why, uint32_t site) {
  offloadcc_swap32(&pool->trouble, 0u, 4 * site + why);
  return false;
}

/* Null if the run must stop. */
OFFLOADCC_FUNCTION offloadcc_bytes offloadcc_pool_take(offloadcc_bytes arena,
                                                       uint64_t size,
                                                       uint64_t alignment,
                                                       uint32_t site) {
  const offloadcc_pool_pointer pool = offloadcc_pool_in(arena);
  const int64_t thread = offloadcc_thread();
  const uint64_t slack = alignment > OFFLOADCC_POOL_UNIT ? alignment - 1 : 0;
  uint32_t order = 0, start = 0;
  while (order < 31 && (uint64_t)OFFLOADCC_POOL_UNIT << order < size + slack)
    order++;
  OFFLOADCC_OUTER uint32_t *lists = offloadcc_pool_lists(pool, thread);
  if (lists && lists[order]) {
    start = lists[order];
    lists[order] = offloadcc_pool_unit(pool, start)->link;
  } else if (lists) {
    start = offloadcc_pool_cut(pool, order);
  }
  if (!start) {
    offloadcc_pool_refuse(pool, OFFLOADCC_POOL_RAN_OUT, site);
    return 0;
  }
  const offloadcc_block_pointer block = offloadcc_pool_unit(pool, start);
  block->is_held = 1;
  block->thread = (uint32_t)thread;
  block->link = site;
  offloadcc_pool_share_of(pool, thread)->held++;
  /* Device code sees a pointer's bits as the host's address. */
  const uint64_t address =
      OFFLOADCC_POOL_ADDRESS + (uint64_t)OFFLOADCC_POOL_UNIT * (start + 1);
  const offloadcc_block_pointer before =
      block + ((0 - address) & slack) / OFFLOADCC_POOL_UNIT;
  before->start = start;
  return (offloadcc_bytes)(before + 1);
}

/* The block that is held at a host address, or zero. */
OFFLOADCC_FUNCTION uint32_t offloadcc_pool_find(offloadcc_bytes arena,
                                                uint64_t address) {
  const offloadcc_pool_pointer pool = offloadcc_pool_in(arena);
  const uint64_t before =
      (address - OFFLOADCC_POOL_ADDRESS) / OFFLOADCC_POOL_UNIT - 1;
  if (before >= pool->units)
    return 0;
  const uint32_t start = offloadcc_pool_unit(pool, before)->start;
  return start <= before && offloadcc_pool_unit(pool, start)->is_held == 1
             ? start
             : 0;
}

/* False if the run must stop. */
OFFLOADCC_FUNCTION bool offloadcc_pool_give(offloadcc_bytes arena,
                                            uint64_t address, uint32_t site) {
  const offloadcc_pool_pointer pool = offloadcc_pool_in(arena);
  const uint32_t start = offloadcc_pool_find(arena, address);
  if (!start)
    return offloadcc_pool_refuse(pool, OFFLOADCC_POOL_FOREIGN_BLOCK, site);
  const offloadcc_block_pointer block = offloadcc_pool_unit(pool, start);
  /* Serial code hands back what a map has allocated, for the next map. */
  const int64_t thread =
      offloadcc_threads() == 1 ? (int64_t)block->thread : offloadcc_thread();
  OFFLOADCC_OUTER uint32_t *lists = offloadcc_pool_lists(pool, thread);
  if (!lists)
    return offloadcc_pool_refuse(pool, OFFLOADCC_POOL_RAN_OUT, site);
  block->is_held = 0;
  block->link = lists[block->order];
  lists[block->order] = start;
  offloadcc_pool_share_of(pool, thread)->held--;
  return true;
}

/* Null if the run must stop. */
OFFLOADCC_FUNCTION offloadcc_bytes offloadcc_pool_resize(offloadcc_bytes arena,
                                                         uint64_t address,
                                                         uint64_t size,
                                                         uint32_t site) {
  const offloadcc_pool_pointer pool = offloadcc_pool_in(arena);
  const uint32_t start = offloadcc_pool_find(arena, address);
  if (!start) {
    offloadcc_pool_refuse(pool, OFFLOADCC_POOL_FOREIGN_BLOCK, site);
    return 0;
  }
  const offloadcc_block_pointer block = offloadcc_pool_unit(pool, start);
  const offloadcc_bytes old =
      (offloadcc_bytes)pool + (address - OFFLOADCC_POOL_ADDRESS);
  const uint64_t room =
      (offloadcc_bytes)(block + 1 + ((uint64_t)1 << block->order)) - old;
  if (size <= room)
    return old;
  const offloadcc_bytes larger = offloadcc_pool_take(arena, size, 0, site);
  if (!larger)
    return 0;
  for (uint64_t k = 0; k < room; k++)
    larger[k] = old[k];
  offloadcc_pool_give(arena, address, site);
  return larger;
}
