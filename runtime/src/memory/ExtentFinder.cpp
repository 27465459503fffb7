#include "memory/ExtentFinder.h"

#include "calls/Caller.h"
#include "memory/Registrations.h"
#include "memory/Sanitizer.h"
#include "memory/Segments.h"
#include "memory/Stacks.h"

namespace offloadcc::runtime {

ExtentFinder::ExtentFinder(const void *Home, Span Glue, Narrower Narrow)
    : Home(Home), Glue(Glue), Narrow(std::move(Narrow)), OwnStack(ownStack()),
      Registered(registeredMemory()) {}

std::optional<Span> ExtentFinder::findOnStack(uint64_t Address) {
  if (OwnStack.contains(Glue.End) && OwnStack.contains(Address)) {
    if (Address < Glue.Begin)
      return std::nullopt;
    return Span{Address < Glue.End ? Glue.Begin : Glue.End, OwnStack.End};
  }
  if (const Span Frames = caller().LauncherFrames; Frames.contains(Address))
    return Frames;
  // How much of another thread's stack is live cannot be known.
  if (!Stacks)
    Stacks = threadStacks();
  if (const auto Stack = findSpan(*Stacks, Address))
    return Stack;
  constexpr uint64_t DeepestMainStack = 1 << 30;
  if (mainStackEnd() - Address < DeepestMainStack)
    if (const auto Mapping = findMapping(Address))
      if (Mapping->contains(mainStackEnd() - 1))
        return Mapping;
  return std::nullopt;
}

const std::vector<Span> &ExtentFinder::segments() {
  if (!Segments)
    Segments = loadedSegments(Home);
  return *Segments;
}

std::optional<Span> ExtentFinder::findStatic(uint64_t Address) {
  auto Segment = findSpan(segments(), Address);
  if (!Segment || !hasSanitizer() || Segment->has(Span::ReadOnly))
    return Segment;
  if (const auto Variable = findSanitizedGlobal(Address, *Segment))
    return Variable;
  // The rest of the segment is the sanitizer's own, and points to everything.
  Segment->Flags |= Span::OtherLibrary;
  return Segment;
}

std::optional<Span> ExtentFinder::findKnown(uint64_t Address) {
  if (const auto Found = findSpan(*Registered, Address))
    return Found;
  if (const auto Found = Heap.find(Address))
    return Found;
  if (const auto Found = findOnStack(Address))
    return Narrow ? Narrow(*Found, Address) : Found;
  if (const auto Found = findStatic(Address))
    return Narrow && Found->has(Span::Static) ? Narrow(*Found, Address) : Found;
  // The sanitizer is slow, and aborts when it is asked about a dead frame.
  if (hasSanitizer() && !OwnStack.contains(Address) && isAccessible(Address) &&
      isSanitizersOwn(Address))
    return findSanitizedObject(Address);
  return Mapped.findOwnedByProgram(Address, segments());
}

} // namespace offloadcc::runtime
