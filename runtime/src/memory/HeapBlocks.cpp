#include "memory/HeapBlocks.h"

#include <atomic>
#include <cstdlib>
#include <cstring>
#include <malloc.h>
#include <mutex>
#include <sys/mman.h>
#include <sys/single_threaded.h>
#include <sys/syscall.h>
#include <unistd.h>
#include <utility>

namespace offloadcc::runtime {

static constexpr uint64_t AddressLimit = uint64_t(1) << 48;
static constexpr uint64_t LeafCoverage = 1 << 30;
static constexpr uint64_t StripeCoverage = LargeBlockSize;

namespace {

/// The records of one gigabyte of addresses. Untouched pages cost nothing.
struct Leaf {
  /// For each granule, the owner of the block that starts there. Bits would be
  /// smaller, but only a locked instruction could set one.
  std::atomic<Owner> Starts[LeafCoverage / HeapGranule];
  /// The last block that reached into each stripe from below. It bounds the
  /// search for a start. It is never cleared, so it is only a candidate.
  std::atomic<uint64_t> Entering[LeafCoverage / StripeCoverage];
  Leaf *Older;

  std::atomic<Owner> &starts(uint64_t Address) {
    return Starts[Address % LeafCoverage / HeapGranule];
  }
  std::atomic<uint64_t> &entering(uint64_t Address) {
    return Entering[Address % LeafCoverage / StripeCoverage];
  }
};

} // namespace

static std::atomic<Leaf *> Leaves[AddressLimit / LeafCoverage];
static std::atomic<Leaf *> NewestLeaf;
static std::atomic<unsigned> SearchCount;
static std::mutex SearchLock;
/// Freed blocks, linked through their first word.
static std::atomic<void *> Postponed;

static Leaf *findLeaf(uint64_t Address) {
  return Address < AddressLimit ? Leaves[Address / LeafCoverage].load()
                                : nullptr;
}

[[gnu::noinline]] static Leaf *createLeaf(uint64_t Address) {
  if (Address >= AddressLimit)
    return nullptr;
  const long Pages =
      syscall(SYS_mmap, 0L, sizeof(Leaf), PROT_READ | PROT_WRITE,
              MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1L, 0L);
  if (Pages == -1)
    return nullptr;
  Leaf *Existing = nullptr;
  Leaf *New = toPointer<Leaf>(Pages);
  if (!Leaves[Address / LeafCoverage].compare_exchange_strong(Existing, New)) {
    syscall(SYS_munmap, Pages, sizeof(Leaf));
    return Existing;
  }
  while (!NewestLeaf.compare_exchange_weak(New->Older, New)) {
  }
  return New;
}

std::vector<Span> blockRecordPages() {
  std::vector<Span> Pages;
  for (const Leaf *Each = NewestLeaf; Each; Each = Each->Older)
    Pages.push_back({toAddress(Each), toAddress(Each + 1)});
  return Pages;
}

static Leaf *leafFor(uint64_t Address) {
  Leaf *Found = findLeaf(Address);
  return Found ? Found : createLeaf(Address);
}

void recordBlock(const void *Block, size_t Size, Owner Whose) {
  const uint64_t Start = toAddress(Block);
  for (uint64_t Stripe = (Start | (StripeCoverage - 1)) + 1;
       Stripe <= Start + Size; Stripe += StripeCoverage)
    if (Leaf *Records = leafFor(Stripe))
      Records->entering(Stripe).store(Start, std::memory_order_relaxed);
  if (Leaf *Records = leafFor(Start))
    Records->starts(Start).store(Whose, std::memory_order_release);
}

static Owner ownerOf(uint64_t Start) {
  Leaf *Records = findLeaf(Start);
  return Records ? Records->starts(Start).load() : Owner::Nobody;
}

Forgotten forgetBlock(const void *Block) {
  const uint64_t Start = toAddress(Block);
  Leaf *Records = findLeaf(Start);
  if (!Records ||
      Records->starts(Start).load(std::memory_order_relaxed) == Owner::Nobody)
    return Forgotten::Unrecorded;
  // A search counts itself and then reads the records, and this does the
  // reverse, so at least one of the two sees the other.
  if (__libc_single_threaded)
    Records->starts(Start).store(Owner::Nobody, std::memory_order_relaxed);
  else
    Records->starts(Start).store(Owner::Nobody);
  return SearchCount.load() ? Forgotten::MaybeInUse : Forgotten::Idle;
}

void freeAfterSearches(void *Block) {
  if (const size_t Size = malloc_usable_size(Block); Size >= LargeBlockSize)
    recordBlock(Block, Size, Owner::Runtime);
  void *&Link = *static_cast<void **>(Block);
  Link = Postponed.load();
  while (!Postponed.compare_exchange_weak(Link, Block)) {
  }
}

std::optional<Span> blockStartingAt(uint64_t Address) {
  if (Address % HeapGranule != 0 || ownerOf(Address) != Owner::Program)
    return std::nullopt;
  return Span{Address, Address + malloc_usable_size(toPointer(Address)),
              Span::HeapBlock};
}

HeapSearch::HeapSearch() {
  const std::scoped_lock Guard(SearchLock);
  ++SearchCount;
}

HeapSearch::~HeapSearch() {
  void *Block = nullptr;
  {
    const std::scoped_lock Guard(SearchLock);
    if (--SearchCount == 0)
      Block = Postponed.exchange(nullptr);
  }
  while (Block)
    std::free(std::exchange(Block, *static_cast<void **>(Block)));
}

/// The nearest start at or below `Address` that could reach it, or zero.
static uint64_t candidateStart(Leaf &Records, uint64_t Address) {
  const uint64_t Base = Address - (Address % StripeCoverage);
  const std::atomic<Owner> *First = &Records.starts(Base);
  // Other threads may be changing these bytes, so a hit is read again.
  size_t Count = ((Address - Base) / HeapGranule) + 1;
  while (const void *Hit =
             memrchr(First, static_cast<int>(Owner::Program), Count)) {
    Count = static_cast<const std::atomic<Owner> *>(Hit) - First;
    if (First[Count].load() == Owner::Program)
      return Base + (Count * HeapGranule);
  }
  const uint64_t Start = Records.entering(Base).load(std::memory_order_relaxed);
  return ownerOf(Start) == Owner::Program ? Start : 0;
}

std::optional<Span> HeapSearch::find(uint64_t Address) const {
  Leaf *Records = findLeaf(Address);
  const uint64_t Start = Records ? candidateStart(*Records, Address) : 0;
  if (!Start)
    return std::nullopt;
  const uint64_t End = Start + malloc_usable_size(toPointer(Start));
  if (Address > End)
    return std::nullopt;
  return Span{Start, End, Span::HeapBlock};
}

std::vector<Span> HeapSearch::largeBlocksIn(Span Pages) const {
  std::vector<Span> Blocks;
  // A block that starts in the last stripe shows in the next.
  const uint64_t Last = Pages.End + StripeCoverage;
  for (uint64_t At = Pages.Begin; At < Last;) {
    Leaf *Records = findLeaf(At);
    const uint64_t Start =
        Records ? Records->entering(At).load(std::memory_order_relaxed) : 0;
    if (Start && ownerOf(Start) != Owner::Nobody) {
      const Span Block{Start, Start + malloc_usable_size(toPointer(Start))};
      if (Block.overlaps(Pages))
        Blocks.push_back(Block);
      At = std::max(At, Block.End);
    }
    At = (At | ((Records ? StripeCoverage : LeafCoverage) - 1)) + 1;
  }
  return Blocks;
}

} // namespace offloadcc::runtime
