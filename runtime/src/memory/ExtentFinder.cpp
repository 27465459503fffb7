#include "memory/ExtentFinder.h"

#include "memory/Mappings.h"
#include "memory/Registrations.h"
#include "memory/Segments.h"
#include "memory/Stacks.h"

#include <string_view>

// Null unless the program has AddressSanitizer, whose allocator hides ours.
// NOLINTBEGIN(readability-identifier-naming)
extern "C" [[gnu::weak]] const char *
__asan_locate_address(void *Address, char *Name, size_t NameSize, void **Begin,
                      size_t *Size);
// NOLINTEND(readability-identifier-naming)

namespace offloadcc::runtime {

static std::optional<Span> findWithSanitizer(uint64_t Address) {
  if (!__asan_locate_address)
    return std::nullopt;
  char Name[1];
  void *Begin = nullptr;
  size_t Size = 0;
  const std::string_view Kind = __asan_locate_address(
      toPointer(Address), Name, sizeof Name, &Begin, &Size);
  // It also reports blocks that are merely near, and freed ones.
  const Span Found{toAddress(Begin), toAddress(Begin) + Size, Span::MayFault};
  if ((Kind == "heap" || Kind == "stack") && Size && Address >= Found.Begin &&
      Address <= Found.End)
    return Found;
  return std::nullopt;
}

template <typename Lister>
static std::optional<Span> findIn(std::optional<std::vector<Span>> &List,
                                  Lister MakeList, uint64_t Address) {
  if (!List)
    List = MakeList();
  return findSpan(*List, Address);
}

ExtentFinder::ExtentFinder(const void *Home, Span Glue)
    : Home(Home), Glue(Glue), OwnStack(ownStack()),
      Registered(registeredMemory()) {}

std::optional<Span> ExtentFinder::findOnStack(uint64_t Address) {
  if (OwnStack.contains(Glue.End) && OwnStack.contains(Address)) {
    if (Address < Glue.Begin)
      return std::nullopt;
    return Span{Address < Glue.End ? Glue.Begin : Glue.End, OwnStack.End};
  }
  // How much of another thread's stack is live cannot be known.
  if (const auto Stack = findIn(Stacks, threadStacks, Address))
    return Stack;
  constexpr uint64_t DeepestMainStack = 1 << 30;
  if (mainStackEnd() - Address < DeepestMainStack)
    if (const auto Mapping = findMapping(Address))
      if (Mapping->contains(mainStackEnd() - 1))
        return Mapping;
  return std::nullopt;
}

std::optional<Span> ExtentFinder::findKnown(uint64_t Address) {
  if (const auto Found = findSpan(*Registered, Address))
    return Found;
  if (const auto Found = Heap.find(Address))
    return Found;
  if (const auto Found = findOnStack(Address))
    return Found;
  if (const auto Found =
          findIn(Segments, [&] { return loadedSegments(Home); }, Address))
    return Found;
  if (const auto Found = findIn(Mapped, recordedMappings, Address))
    return Found;
  // The sanitizer aborts when it is asked about a dead frame.
  return OwnStack.contains(Address) ? std::nullopt : findWithSanitizer(Address);
}

std::optional<Span> ExtentFinder::findMapping(uint64_t Address) {
  return findIn(Process, processMappings, Address);
}

} // namespace offloadcc::runtime
