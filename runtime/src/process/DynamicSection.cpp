#include "process/DynamicSection.h"

#include "memory/Span.h"

#include <algorithm>
#include <span>

namespace offloadcc::runtime {

DynamicSection::DynamicSection(const dl_phdr_info &Module) {
  const std::span Segments(Module.dlpi_phdr, Module.dlpi_phnum);
  const auto Segment =
      std::ranges::find(Segments, PT_DYNAMIC, &ElfW(Phdr)::p_type);
  if (Segment == Segments.end())
    return;
  uint64_t Start = 0, Size = 0;
  std::vector<uint64_t> Offsets;
  for (const auto *Entry =
           toPointer<ElfW(Dyn)>(Module.dlpi_addr + Segment->p_vaddr);
       Entry->d_tag != DT_NULL; ++Entry)
    if (Entry->d_tag == DT_STRTAB)
      Start = Entry->d_un.d_ptr;
    else if (Entry->d_tag == DT_STRSZ)
      Size = Entry->d_un.d_val;
    else if (Entry->d_tag == DT_NEEDED)
      Offsets.push_back(Entry->d_un.d_val);
  // It is relative until the loader relocates it, which it may never do.
  if (Start < Module.dlpi_addr)
    Start += Module.dlpi_addr;
  Names = {toPointer<char>(Start), Size};
  for (const uint64_t Offset : Offsets)
    Needed.push_back(&Names[Offset]);
}

} // namespace offloadcc::runtime
