#include "memory/Sanitizer.h"

#include <string_view>

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {
[[gnu::weak]] const char *__asan_locate_address(void *Address, char *Name,
                                                size_t NameSize, void **Begin,
                                                size_t *Size);
[[gnu::weak]] int __asan_address_is_poisoned(const volatile void *Address);
[[gnu::weak]] void *__asan_region_is_poisoned(void *Begin, size_t Size);
}
// NOLINTEND(readability-identifier-naming)

namespace offloadcc::runtime {
namespace {

/// An object that the sanitizer names for an address. It may be merely near.
struct Located {
  std::string_view Kind;
  Span Extent;

  bool reaches(uint64_t Address) const {
    return Extent.size() && Address >= Extent.Begin && Address <= Extent.End;
  }
};

} // namespace

static Located locate(uint64_t Address) {
  char Name[1];
  void *Begin = nullptr;
  size_t Size = 0;
  const char *Kind = __asan_locate_address(toPointer(Address), Name,
                                           sizeof Name, &Begin, &Size);
  return {Kind, {toAddress(Begin), toAddress(Begin) + Size}};
}

bool hasSanitizer() { return __asan_locate_address != nullptr; }

bool isSanitizersOwn(uint64_t Address) {
  return locate(Address).Kind != "heap-invalid";
}

std::optional<Span> findSanitizedObject(uint64_t Address) {
  const Located Near = locate(Address);
  if ((Near.Kind != "heap" && Near.Kind != "stack") || !Near.reaches(Address))
    return std::nullopt;
  return Span{Near.Extent.Begin, Near.Extent.End, Span::MayFault};
}

std::optional<Span> findSanitizedGlobal(uint64_t Address, Span Segment) {
  const Located Near = locate(Address);
  if (Near.Kind != "global")
    return std::nullopt;
  if (Near.reaches(Address))
    return Near.Extent;

  // It named a neighbour, so take what lies between the red zones.
  constexpr uint64_t Granule = 8;
  uint64_t Begin = Address - (Address % Granule);
  while (Begin >= Segment.Begin + Granule &&
         !__asan_address_is_poisoned(toPointer(Begin - Granule)))
    Begin -= Granule;
  const void *End =
      __asan_region_is_poisoned(toPointer(Address), Segment.End - Address);
  const Span Between{Begin, End ? toAddress(End) : Segment.End};
  return Between.size() ? std::optional(Between) : std::nullopt;
}

} // namespace offloadcc::runtime
