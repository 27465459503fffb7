// The steps of a region that test a map before it runs, or give it memory.

#include "Error.h"
#include "inspection/Apart.h"
#include "inspection/Disjoint.h"
#include "inspection/Scratch.h"
#include "region/Region.h"

namespace offloadcc::runtime {

bool Region::areApart(uint64_t Offset, uint64_t Other) const {
  const std::vector<uint64_t> Addresses = Asked.addressesAt(Offset, layout()),
                              Others = Asked.addressesAt(Other, layout());
  for (const uint64_t First : Addresses)
    for (const uint64_t Second : Others)
      if (!runtime::areApart(First, Second))
        return false;
  return !Addresses.empty() && !Others.empty();
}

uint64_t Region::takeScratch(uint64_t Size) {
  const uint64_t First = layout().scratchRange().offset;
  if (!UsesScratch)
    throw Error("the glue takes scratch memory that it has not announced");
  // A byte to spare keeps the offsets of empty uses apart.
  constexpr uint64_t Alignment = 64;
  const uint64_t Start =
      ScratchEnd > First ? ((ScratchEnd - 1) | (Alignment - 1)) + 1 : First;
  const uint64_t Largest = Where.largestBuffer();
  if (Start >= Largest || Size >= Largest - Start || Size > INT64_MAX ||
      !Link->space().extend(Start + Size + 1, arenaSize()))
    return 0;
  ScratchEnd = Start + Size + 1;
  return Start;
}

void Region::releaseScratch(uint64_t Offset) {
  if (Offset)
    ScratchEnd = Offset > layout().scratchRange().offset ? Offset : 0;
}

bool Region::areDisjoint(uint64_t Offset, int64_t Count, int64_t Groups,
                         int64_t Written) {
  const uint64_t Size = Count > 0 && Groups > 0 ? Count * Groups : 0;
  const auto Ranges = Offset && Size ? scratchArray<Touched>(Size) : nullptr;
  if (Ranges)
    fetch(Offset, Size * sizeof(Touched), Ranges.get());
  return runtime::areDisjoint(Ranges.get(), Count, Groups, Written);
}

} // namespace offloadcc::runtime
