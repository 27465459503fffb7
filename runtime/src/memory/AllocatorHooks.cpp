// The C allocator's functions, which record each block and leave the work to
// the next allocator in the link order. One that comes earlier, such as a
// sanitizer's, hides them all, and then no block is recorded.

#include "memory/HeapBlocks.h"
#include "memory/OwnAllocations.h"

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <dlfcn.h>
#include <malloc.h>

using namespace offloadcc::runtime;

/// Looks the function up on first use: allocation starts before constructors.
template <auto &Hook> static auto *next(const char *Name) {
  static std::atomic<void *> Cached;
  void *Function = Cached.load(std::memory_order_relaxed);
  if (!Function) [[unlikely]] {
    Function = dlsym(RTLD_NEXT, Name);
    Cached.store(Function, std::memory_order_relaxed);
  }
  return reinterpret_cast<decltype(&Hook)>(Function);
}
#define NEXT(Name) next<Name>(#Name)

/// Some allocators pack smaller blocks closer than the records can tell apart.
static size_t padded(size_t Size) { return std::max(Size, HeapGranule); }

static void *recorded(void *Block, size_t Size) {
  if (Block && !OwnAllocations::isActive())
    recordBlock(Block, Size);
  return Block;
}

static bool multiply(size_t Count, size_t Size, size_t &Product) {
  if (!__builtin_mul_overflow(Count, Size, &Product))
    return true;
  errno = ENOMEM;
  return false;
}

extern "C" {

void *malloc(size_t Size) noexcept {
  return recorded(NEXT(malloc)(padded(Size)), Size);
}

void *calloc(size_t Count, size_t Size) noexcept {
  return multiply(Count, Size, Size)
             ? recorded(NEXT(calloc)(1, padded(Size)), Size)
             : nullptr;
}

void free(void *Block) noexcept {
  if (forgetBlock(Block) == Forgotten::MaybeInUse)
    freeAfterSearches(Block);
  else
    NEXT(free)(Block);
}

void *realloc(void *Block, size_t Size) noexcept {
  if (!Block)
    return malloc(Size);
  if (!Size) {
    free(Block);
    return nullptr;
  }
  const Forgotten Old = forgetBlock(Block);
  void *Moved = nullptr;
  if (Old != Forgotten::MaybeInUse) {
    Moved = NEXT(realloc)(Block, padded(Size));
  } else {
    Moved = NEXT(malloc)(padded(Size));
    if (Moved) {
      std::memcpy(Moved, Block, std::min(Size, malloc_usable_size(Block)));
      freeAfterSearches(Block);
    }
  }
  if (!Moved && Old != Forgotten::Unrecorded)
    recordBlock(Block, malloc_usable_size(Block));
  return recorded(Moved, Size);
}

void *reallocarray(void *Block, size_t Count, size_t Size) noexcept {
  return multiply(Count, Size, Size) ? realloc(Block, Size) : nullptr;
}

void *aligned_alloc(size_t Alignment, size_t Size) noexcept {
  return recorded(NEXT(aligned_alloc)(Alignment, padded(Size)), Size);
}

void *memalign(size_t Alignment, size_t Size) noexcept {
  return recorded(NEXT(memalign)(Alignment, padded(Size)), Size);
}

int posix_memalign(void **Block, size_t Alignment, size_t Size) noexcept {
  const int Status = NEXT(posix_memalign)(Block, Alignment, padded(Size));
  if (Status == 0)
    recorded(*Block, Size);
  return Status;
}

void *valloc(size_t Size) noexcept {
  return recorded(NEXT(valloc)(Size), Size);
}

void *pvalloc(size_t Size) noexcept {
  void *Block = NEXT(pvalloc)(Size);
  return recorded(Block, malloc_usable_size(Block));
}
}
