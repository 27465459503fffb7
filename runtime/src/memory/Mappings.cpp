#include "memory/Mappings.h"

#include <algorithm>
#include <atomic>
#include <cinttypes>
#include <cstdio>
#include <memory>
#include <span>

namespace offloadcc::runtime {
namespace {

/// Claimed by setting `Begin`, and in force once `End` is set.
struct Slot {
  std::atomic<uint64_t> Begin;
  std::atomic<uint64_t> End;

  Span load() const {
    const Span Seen{Begin, End, Span::MayFault};
    return Seen.End > Seen.Begin && Seen.Begin && Seen.Begin == Begin ? Seen
                                                                      : Span();
  }
};

} // namespace

static Slot Slots[4096];
/// The slots from here on have never been claimed.
static std::atomic<size_t> SlotsUsed;

void recordMapping(uint64_t Begin, uint64_t End) {
  for (size_t I = 0; I < std::size(Slots); ++I) {
    uint64_t Free = 0;
    if (Slots[I].Begin || !Slots[I].Begin.compare_exchange_strong(Free, Begin))
      continue;
    Slots[I].End = End;
    size_t Used = SlotsUsed;
    while (Used <= I && !SlotsUsed.compare_exchange_weak(Used, I + 1)) {
    }
    return;
  }
}

void forgetMapping(uint64_t Begin, uint64_t End) {
  for (Slot &Each : std::span(Slots, SlotsUsed)) {
    Span Old = Each.load();
    if (Old.End <= Begin || Old.Begin >= End ||
        !Each.End.compare_exchange_strong(Old.End, 0))
      continue;
    Each.Begin = 0;
    if (Old.Begin < Begin)
      recordMapping(Old.Begin, Begin);
    if (Old.End > End)
      recordMapping(End, Old.End);
  }
}

std::vector<Span> recordedMappings() {
  std::vector<Span> Result;
  for (const Slot &Each : std::span(Slots, SlotsUsed))
    if (const Span Mapping = Each.load(); Mapping.size())
      Result.push_back(Mapping);
  sortSpans(Result);
  // One object may be made of several calls, as a ring buffer is.
  coalesce(Result);
  return Result;
}

std::vector<Span> processMappings() {
  std::vector<Span> Result;
  const auto Close = [](FILE *File) { std::fclose(File); };
  const std::unique_ptr<FILE, decltype(Close)> File(
      std::fopen("/proc/self/maps", "re"));
  Span Mapping{0, 0, Span::MayFault};
  char Access = 0;
  while (File && std::fscanf(File.get(), "%" SCNx64 "-%" SCNx64 " %c%*[^\n]",
                             &Mapping.Begin, &Mapping.End, &Access) == 3)
    if (Access == 'r')
      Result.push_back(Mapping);
  return Result;
}

} // namespace offloadcc::runtime
