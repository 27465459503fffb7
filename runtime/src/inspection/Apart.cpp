#include "inspection/Apart.h"

#include "capture/LoadedModule.h"
#include "memory/HeapBlocks.h"
#include "memory/Registrations.h"
#include "memory/Stacks.h"

#include <algorithm>

namespace offloadcc::runtime {

/// The stack's live frames, the program's image or a heap block.
static std::optional<Span> extentOf(uint64_t Address) {
  if (const auto Block = blockStartingAt(Address))
    return Block;
  // A library may be unloaded, and another object take its addresses.
  static const Span Program = loadedModules().front().Image;
  if (Program.contains(Address))
    return Program;
  const Span Stack = ownStack();
  const Span Frames{toAddress(__builtin_frame_address(0)), Stack.End};
  if (Stack.contains(Frames.Begin) && Frames.contains(Address))
    return Frames;
  const auto Block = HeapSearch().find(Address);
  return Block && Block->contains(Address) ? Block : std::nullopt;
}

static bool haveDifferentExtents(uint64_t Low, uint64_t High) {
  // The higher one may point just past the end.
  if (const auto Extent = extentOf(Low))
    return High > Extent->End;
  // The lower one may lie before its array, for indices that start above zero.
  constexpr uint64_t Margin = 4096;
  const auto Extent = extentOf(High);
  return Extent && Low + Margin < Extent->Begin;
}

bool areApart(uint64_t Address, uint64_t Other) {
  const auto [Low, High] = std::minmax(Address, Other);
  if (haveDifferentExtents(Low, High))
    return true;
  if (!hasRegisteredMemory())
    return false;
  const auto Registered = registeredMemory();
  const auto Lower = findSpan(*Registered, Low);
  return Lower && High > Lower->End && findSpan(*Registered, High);
}

int64_t sizeOfBlockAt(uint64_t Address) {
  const auto Block = blockStartingAt(Address);
  return Block && !HeapSearch().find(Address - 1)
             ? static_cast<int64_t>(Block->End - Block->Begin)
             : 0;
}

} // namespace offloadcc::runtime
