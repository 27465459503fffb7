#include "memory/MappedExtents.h"

#include "memory/HostPages.h"
#include "memory/HostRead.h"

#include <algorithm>
#include <atomic>
#include <link.h>
#include <pthread.h>
#include <unistd.h>

namespace offloadcc::runtime {

/// The size and the alignment of a heap that glibc maps for threads.
static constexpr uint64_t ThreadHeapSize = 64 << 20;

/// Most stale pointers lead to the heap of `brk`, whose start never moves.
static std::atomic<uint64_t> BreakHeapStart = UINT64_MAX;

static std::vector<Span> &loadersPages() {
  static auto *const Instance = new std::vector<Span>;
  return *Instance;
}

void noteLoadersPages() {
  MappingList List;
  const auto Note = [&](uint64_t Address) {
    if (const auto Around = List.find(Address))
      unite(loadersPages(), {*Around});
  };
  Note(pthread_self());
  for (const link_map *Each = _r_debug.r_map; Each; Each = Each->l_next)
    Note(toAddress(Each));
}

static Span wholePages(Span Bytes) {
  const uint64_t Page = getpagesize();
  return {Bytes.Begin / Page * Page, (Bytes.End + Page - 1) / Page * Page};
}

/// A thread's heap is followed by its unused part, so it ends its mapping. It
/// starts with glibc's `heap_info`, whose arena follows that of the first heap.
static Span threadHeapIn(const Mapping &Of) {
  struct {
    uint64_t Arena, Previous, Size, AccessibleSize;
  } Head = {};
  const uint64_t Start = (Of.End - 1) / ThreadHeapSize * ThreadHeapSize;
  if (Start < Of.Begin)
    return {};
  readHost({Start, Start + sizeof Head, Span::MayFault}, &Head);
  const uint64_t ArenaOffset = Head.Arena % ThreadHeapSize;
  // Its thread may have changed its size since the kernel listed it.
  const bool IsHeap = ArenaOffset >= sizeof Head &&
                      ArenaOffset <= 2 * sizeof Head &&
                      Head.Previous % ThreadHeapSize == 0 && Head.Size &&
                      Head.Size <= Head.AccessibleSize &&
                      Head.AccessibleSize <= ThreadHeapSize &&
                      Head.AccessibleSize % getpagesize() == 0;
  return IsHeap ? Span{Start, Of.End} : Span();
}

/// On x86-64 a thread's descriptor starts with its own address, twice, and has
/// the stack protector's value that all threads share.
static bool hasDescriptorBelow(uint64_t Top) {
  constexpr size_t Self = 2, Protector = 5, Step = 64 / sizeof(uint64_t);
  uint64_t Words[512];
  const uint64_t Start = Top - sizeof Words;
  readHost({Start, Top, Span::MayFault}, Words);
  for (size_t I = 0; I < std::size(Words); I += Step)
    if (Words[I] == Start + (I * sizeof(uint64_t)) &&
        Words[I + Self] == Words[I] &&
        Words[I + Protector] == toPointer<uint64_t>(pthread_self())[Protector])
      return true;
  return false;
}

static uint64_t defaultStackSize() {
  pthread_attr_t Attributes;
  size_t Size = 0;
  pthread_attr_init(&Attributes);
  pthread_attr_getstacksize(&Attributes, &Size);
  pthread_attr_destroy(&Attributes);
  return Size;
}

/// A stack starts above a guard page. Older kernels merge it with what follows.
Span MappedExtents::threadStackIn(const Mapping &Of) {
  const auto Below = List.find(Of.Begin - 1);
  if (Below && !Below->IsAccessible)
    for (const uint64_t Top : {Of.Begin + defaultStackSize(), Of.End})
      if (Top <= Of.End && hasDescriptorBelow(Top))
        return {Of.Begin, Top};
  return {};
}

static std::vector<Span> runtimesPages() {
  std::vector<Span> Pages = HostPages::all();
  unite(Pages, blockRecordPages());
  return Pages;
}

std::vector<Span>
MappedExtents::programsParts(const Mapping &Of,
                             const std::vector<Span> &Segments) {
  if (Of.Kind == Mapping::Heap && Of.Begin < BreakHeapStart)
    BreakHeapStart = Of.Begin;
  if (Of.Kind == Mapping::Heap || Of.Kind == Mapping::System)
    return {};
  std::vector<Span> Others;
  if (Of.Kind == Mapping::Anonymous) {
    Others = Heap.largeBlocksIn(Of);
    std::ranges::copy(runtimesPages(), std::back_inserter(Others));
    std::ranges::copy(loadersPages(), std::back_inserter(Others));
    Others.push_back(threadHeapIn(Of));
    Others.push_back(threadStackIn(Of));
  }
  for (auto Each = std::ranges::upper_bound(Segments, Of.Begin, {}, &Span::End);
       Each != Segments.end() && Each->Begin < Of.End; ++Each)
    Others.push_back(*Each);
  std::ranges::transform(Others, Others.begin(), wholePages);
  std::vector<Span> Sorted;
  unite(Sorted, Others);
  return subtract({Of}, Sorted);
}

template <typename Divider>
std::optional<Span> MappedExtents::grow(const Mapping &First, uint64_t Address,
                                        uint64_t WidestGuard, Divider PartsOf) {
  std::optional<Span> Extent = findSpan(PartsOf(First), Address);
  if (!Extent)
    return std::nullopt;
  for (const auto Edge : {&Span::Begin, &Span::End}) {
    const uint64_t Step = Edge == &Span::Begin ? 1 : 0;
    uint64_t &Reached = (*Extent).*Edge;
    if (Reached != First.*Edge)
      continue;
    for (uint64_t At = Reached, Guard = 0; Guard <= WidestGuard;) {
      const auto Next = List.find(At - Step);
      if (!Next)
        break;
      if (Next->IsAccessible) {
        const auto Part = findSpan(PartsOf(*Next), At - Step);
        if (!Part || (Reached = (*Part).*Edge) != (*Next).*Edge)
          break;
      } else if (overlapsAny(runtimesPages(), *Next)) {
        break;
      } else {
        Guard += Next->size();
      }
      At = (*Next).*Edge;
    }
  }
  return Extent;
}

std::optional<Span>
MappedExtents::findOwnedByProgram(uint64_t Address,
                                  const std::vector<Span> &Segments) {
  if ((Address >= BreakHeapStart && Address < toAddress(sbrk(0))) ||
      findSpan(loadersPages(), Address))
    return std::nullopt;
  const auto Around = List.find(Address);
  if (!Around || !Around->IsAccessible || findSpan(Foreign, Address))
    return std::nullopt;
  auto Extent = findSpan(Owned, Address);
  if (!Extent) {
    // One object may have guard pages between its parts.
    constexpr uint64_t WidestGuard = 64 << 20;
    Extent = grow(*Around, Address, WidestGuard, [&](const Mapping &Each) {
      std::vector<Span> Parts = programsParts(Each, Segments);
      unite(Foreign, subtract({Each}, Parts));
      return Parts;
    });
    if (!Extent)
      return std::nullopt;
    unite(Owned, {*Extent});
  }
  return Span{Extent->Begin, Extent->End, Span::MayFault};
}

std::optional<Span> MappedExtents::findAny(uint64_t Address) {
  const auto Around = List.find(Address);
  if (!Around || !Around->IsAccessible)
    return std::nullopt;
  return grow(*Around, Address, 0, [&](const Mapping &Each) {
    return Each.Kind == Around->Kind ? subtract({Each}, runtimesPages())
                                     : std::vector<Span>();
  });
}

bool MappedExtents::isAccessible(uint64_t Address) {
  const auto Around = List.find(Address);
  return Around && Around->IsAccessible;
}

} // namespace offloadcc::runtime
