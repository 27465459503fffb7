#include "capture/ObjectBounds.h"

#include "memory/Stacks.h"

#include <algorithm>
#include <cstring>
#include <dlfcn.h>
#include <fstream>
#include <link.h>
#include <unwind.h>

// The arguments and the environment lie above it.
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" void *__libc_stack_end;

namespace offloadcc::runtime {

ObjectBounds::ObjectBounds() : FrameEdges{toAddress(__libc_stack_end)} {
  _Unwind_Backtrace(
      [](_Unwind_Context *Frame, void *Edges) {
        static_cast<std::vector<uint64_t> *>(Edges)->push_back(
            _Unwind_GetCFA(Frame));
        return _URC_NO_REASON;
      },
      &FrameEdges);
  std::ranges::sort(FrameEdges);
}

/// Fewer if the file ends early.
template <typename Record>
static std::vector<Record> readTable(std::ifstream &File, uint64_t Offset,
                                     uint64_t Count) {
  std::vector<Record> Table;
  File.seekg(static_cast<std::streamoff>(Offset));
  for (Record Next{}; Table.size() < Count &&
                      File.read(reinterpret_cast<char *>(&Next), sizeof Next);)
    Table.push_back(Next);
  return Table;
}

/// The loader maps no symbol of a `static` variable, so they come from the
/// file.
static std::vector<Span> variablesOf(const link_map &Module) {
  std::ifstream File(*Module.l_name ? Module.l_name : "/proc/self/exe",
                     std::ios::binary);
  std::vector<Span> Found;
  for (const auto &Head : readTable<ElfW(Ehdr)>(File, 0, 1))
    for (const auto &Section :
         readTable<ElfW(Shdr)>(File, Head.e_shoff, Head.e_shnum)) {
      if (Section.sh_type != SHT_SYMTAB && Section.sh_type != SHT_DYNSYM)
        continue;
      for (const auto &Symbol : readTable<ElfW(Sym)>(
               File, Section.sh_offset, Section.sh_size / sizeof(ElfW(Sym)))) {
        const uint64_t Begin = Module.l_addr + Symbol.st_value;
        if (ELF64_ST_TYPE(Symbol.st_info) == STT_OBJECT && Symbol.st_size &&
            Symbol.st_shndx != SHN_UNDEF)
          Found.push_back({Begin, Begin + Symbol.st_size, Span::Narrowed});
      }
    }
  sortSpans(Found);
  // Aliases become one, and neighbours stay apart.
  std::vector<Span> Disjoint;
  for (const Span &Each : Found)
    if (!Disjoint.empty() && Disjoint.back().overlaps(Each))
      Disjoint.back().End = std::max(Disjoint.back().End, Each.End);
    else
      Disjoint.push_back(Each);
  return Disjoint;
}

Span ObjectBounds::aroundVariable(Span Segment, uint64_t Address) {
  Dl_info Place;
  void *Module = nullptr;
  if (Segment.has(Span::ReadOnly) ||
      !dladdr1(toPointer(Segment.Begin), &Place, &Module, RTLD_DL_LINKMAP))
    return Segment;
  const auto [Entry, IsNew] = Variables.try_emplace(toAddress(Place.dli_fbase));
  if (IsNew)
    Entry->second = variablesOf(*static_cast<const link_map *>(Module));
  const std::vector<Span> &All = Entry->second;
  const auto Next = std::ranges::upper_bound(All, Address, {}, &Span::End);
  if (Next != All.end() && Next->contains(Address))
    return *Next;
  return {Next == All.begin() ? 0 : std::prev(Next)->End,
          Next == All.end() ? UINT64_MAX : Next->Begin};
}

Span ObjectBounds::narrow(Span Extent, uint64_t Address) {
  Span Part;
  if (Extent.has(Span::Static)) {
    Part = aroundVariable(Extent, Address);
  } else if (Span{toAddress(__libc_stack_end), mainStackEnd()}.contains(
                 Address)) {
    Part = {Address, Address + std::strlen(toPointer<char>(Address)) + 1,
            Span::Narrowed | Span::Environment};
  } else {
    const auto Above = std::ranges::upper_bound(FrameEdges, Address);
    Part = {Above == FrameEdges.begin() ? 0 : *std::prev(Above),
            Above == FrameEdges.end() ? UINT64_MAX : *Above, Span::Narrowed};
  }
  return {std::max(Extent.Begin, Part.Begin), std::min(Extent.End, Part.End),
          Extent.Flags | Part.Flags};
}

} // namespace offloadcc::runtime
