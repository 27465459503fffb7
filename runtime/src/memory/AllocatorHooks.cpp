// The C allocator's functions, which record each block and leave the work to
// the next allocator in the link order. One that comes earlier, such as a
// sanitizer's, hides them all, and then no block is recorded.

#include "capture/LoadedModule.h"
#include "memory/HeapBlocks.h"
#include "memory/MappedExtents.h"
#include "memory/OwnAllocations.h"

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <dlfcn.h>
#include <malloc.h>

using namespace offloadcc::runtime;

#define OFFLOADCC_ALLOCATOR_FUNCTIONS(X)                                       \
  X(malloc)                                                                    \
  X(calloc)                                                                    \
  X(realloc)                                                                   \
  X(free) X(aligned_alloc) X(memalign) X(posix_memalign) X(valloc) X(pvalloc)

namespace {

struct Allocator {
#define OFFLOADCC_DECLARE(Name) decltype(::Name) *Name;
  OFFLOADCC_ALLOCATOR_FUNCTIONS(OFFLOADCC_DECLARE)
#undef OFFLOADCC_DECLARE
};

} // namespace

/// Found at the first allocation, which comes before any constructor, and all
/// at once: dlsym frees the last error, which a later caller, such as dlerror,
/// may be using.
static const Allocator &next() {
  static const Allocator Next = {
#define OFFLOADCC_FIND(Name)                                                   \
  reinterpret_cast<decltype(::Name) *>(dlsym(RTLD_NEXT, #Name)),
      OFFLOADCC_ALLOCATOR_FUNCTIONS(OFFLOADCC_FIND)
#undef OFFLOADCC_FIND
  };
  return Next;
}

/// Some allocators pack smaller blocks closer than the records can tell apart.
static size_t padded(size_t Size) { return std::max(Size, HeapGranule); }

/// A capture must not hold what a block's last owner left in it.
static bool ClearsBlocks;

/// Stores only where it must, so that untouched pages still cost no memory.
[[gnu::noinline]] static void clearFrom(void *Block, size_t Kept) {
  constexpr size_t Step = 4096;
  static constexpr char Zeros[Step] = {};
  const size_t Size = malloc_usable_size(Block);
  for (size_t At = Kept; At < Size; At += Step) {
    char *Part = static_cast<char *>(Block) + At;
    if (std::memcmp(Part, Zeros, std::min(Step, Size - At)) != 0)
      std::memset(Part, 0, std::min(Step, Size - At));
  }
}

/// The first `Kept` bytes hold data already.
static void *recorded(void *Block, size_t Size, size_t Kept = 0) {
  if (!Block)
    return nullptr;
  if (!OwnAllocations::isActive()) {
    if (ClearsBlocks) [[unlikely]]
      clearFrom(Block, Kept);
    recordBlock(Block, Size, Owner::Program);
  } else if (Size >= LargeBlockSize) {
    recordBlock(Block, Size, Owner::Runtime);
  }
  return Block;
}

static bool multiply(size_t Count, size_t Size, size_t &Product) {
  if (!__builtin_mul_overflow(Count, Size, &Product))
    return true;
  errno = ENOMEM;
  return false;
}

/// The hooks are in force only if the library was loaded with the program.
[[gnu::constructor(101)]] static void prepare() {
  const int Before = errno;
  const OwnAllocations Own;
  if (!isOverridden("malloc"))
    noteLoadersPages();
  const char *Capture = std::getenv("OFFLOADCC_CAPTURE");
  ClearsBlocks = Capture && *Capture;
  errno = Before;
}

extern "C" {

void *malloc(size_t Size) noexcept {
  return recorded(next().malloc(padded(Size)), Size);
}

void *calloc(size_t Count, size_t Size) noexcept {
  return multiply(Count, Size, Size)
             ? recorded(next().calloc(1, padded(Size)), Size, Size)
             : nullptr;
}

void free(void *Block) noexcept {
  if (!Block)
    return;
  if (forgetBlock(Block) == Forgotten::MaybeInUse)
    freeAfterSearches(Block);
  else
    next().free(Block);
}

void *realloc(void *Block, size_t Size) noexcept {
  if (!Block)
    return malloc(Size);
  if (!Size) {
    free(Block);
    return nullptr;
  }
  const size_t OldSize = malloc_usable_size(Block);
  const Forgotten Old = forgetBlock(Block);
  void *Moved = nullptr;
  if (Old != Forgotten::MaybeInUse) {
    Moved = next().realloc(Block, padded(Size));
  } else {
    Moved = next().malloc(padded(Size));
    if (Moved) {
      std::memcpy(Moved, Block, std::min(Size, OldSize));
      freeAfterSearches(Block);
    }
  }
  if (!Moved && Old != Forgotten::Unrecorded)
    recorded(Block, OldSize, OldSize);
  return recorded(Moved, Size, std::min(Size, OldSize));
}

void *reallocarray(void *Block, size_t Count, size_t Size) noexcept {
  return multiply(Count, Size, Size) ? realloc(Block, Size) : nullptr;
}

void *aligned_alloc(size_t Alignment, size_t Size) noexcept {
  return recorded(next().aligned_alloc(Alignment, padded(Size)), Size);
}

void *memalign(size_t Alignment, size_t Size) noexcept {
  return recorded(next().memalign(Alignment, padded(Size)), Size);
}

int posix_memalign(void **Block, size_t Alignment, size_t Size) noexcept {
  const int Status = next().posix_memalign(Block, Alignment, padded(Size));
  if (Status == 0)
    recorded(*Block, Size);
  return Status;
}

void *valloc(size_t Size) noexcept {
  return recorded(next().valloc(Size), Size);
}

void *pvalloc(size_t Size) noexcept {
  void *Block = next().pvalloc(Size);
  return recorded(Block, malloc_usable_size(Block));
}
}
