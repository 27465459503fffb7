#include "inspection/Scratch.h"

#include "Error.h"
#include "memory/HostPages.h"

#include <deque>
#include <pthread.h>
#include <sys/mman.h>

namespace offloadcc::runtime {
namespace {

/// A block for each depth of nesting, so that none moves when another grows.
struct Pool {
  std::deque<HostPages> Blocks;
  size_t Depth = 0;
  uint64_t Size = 0;

  void resize(HostPages &Block, uint64_t NewSize) {
    Size -= Block.bytes().size();
    Block.resize(NewSize);
    Size += NewSize;
  }
};

} // namespace

/// What a thread keeps between uses.
static constexpr uint64_t MostKept = 512 << 20;

static Pool &ownPool() {
  // A thread_local with a destructor could not be used from later destructors.
  static constinit thread_local Pool *Own;
  if (Own)
    return *Own;
  static const pthread_key_t Key = [] {
    pthread_key_t Created = 0;
    pthread_key_create(&Created,
                       [](void *) { delete std::exchange(Own, nullptr); });
    return Created;
  }();
  Own = new Pool;
  pthread_setspecific(Key, Own);
  return *Own;
}

void *takeScratch(uint64_t Size) {
  if (Size > INT64_MAX)
    return nullptr;
  Pool &Own = ownPool();
  if (Own.Depth == Own.Blocks.size())
    Own.Blocks.emplace_back();
  HostPages &Block = Own.Blocks[Own.Depth];
  if (Size >= Block.bytes().size()) {
    try {
      Own.resize(Block, withHeadroom(Size + 1));
    } catch (const Error &) {
      return nullptr;
    }
    madvise(Block.bytes().data(), Block.bytes().size(), MADV_HUGEPAGE);
  }
  ++Own.Depth;
  return Block.bytes().data();
}

void releaseScratch(const void *Start) {
  if (!Start)
    return;
  for (Pool &Own = ownPool(); Own.Depth;) {
    HostPages &Block = Own.Blocks[--Own.Depth];
    const bool IsLast = Block.bytes().data() == Start;
    if (Own.Size > MostKept)
      Own.resize(Block, 0);
    if (IsLast)
      return;
  }
}

} // namespace offloadcc::runtime
