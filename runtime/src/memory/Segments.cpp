#include "memory/Segments.h"

#include <algorithm>
#include <link.h>
#include <span>

namespace offloadcc::runtime {
namespace {

struct Walk {
  uint64_t Home;
  std::vector<Span> Segments;
};

} // namespace

static int addObject(dl_phdr_info *Object, size_t, void *Context) {
  Walk &State = *static_cast<Walk *>(Context);
  const std::span Headers(Object->dlpi_phdr, Object->dlpi_phnum);
  const auto SpanOf = [&](const ElfW(Phdr) & Header) {
    const uint64_t Begin = Object->dlpi_addr + Header.p_vaddr;
    return Span{Begin, Begin + Header.p_memsz};
  };

  // The program is listed first.
  bool IsOwn = State.Segments.empty();
  // Some linkers put constants in the same segment as instructions.
  bool KeepsCodeApart = false;
  Span Relocated;
  for (const auto &Header : Headers) {
    if (Header.p_type == PT_GNU_RELRO)
      Relocated = SpanOf(Header);
    if (Header.p_type == PT_LOAD) {
      IsOwn |= SpanOf(Header).contains(State.Home);
      KeepsCodeApart |= Header.p_flags == PF_R;
    }
  }

  for (const auto &Header : Headers) {
    if (Header.p_type != PT_LOAD || !(Header.p_flags & PF_R))
      continue;
    Span Segment = SpanOf(Header);
    Segment.Flags =
        Span::Static | (IsOwn ? 0 : Span::OtherLibrary) |
        ((Header.p_flags & PF_W) ? 0 : Span::ReadOnly) |
        ((Header.p_flags & PF_X) && KeepsCodeApart ? Span::Code : 0);
    // Set apart, a pointer to a vtable does not bring in every global.
    if (Segment.contains(Relocated.Begin)) {
      const uint64_t Split = std::min(Relocated.End, Segment.End);
      State.Segments.push_back(
          {Segment.Begin, Split,
           Segment.Flags |
               (Segment.Begin == Relocated.Begin ? Span::ReadOnly : 0)});
      Segment.Begin = Split;
    }
    if (Segment.size())
      State.Segments.push_back(Segment);
  }
  return 0;
}

std::vector<Span> loadedSegments(const void *Home) {
  Walk State{toAddress(Home), {}};
  dl_iterate_phdr(addObject, &State);
  sortSpans(State.Segments);
  return std::move(State.Segments);
}

} // namespace offloadcc::runtime
