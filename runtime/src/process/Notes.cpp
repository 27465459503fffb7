#include "process/Notes.h"

#include "memory/Span.h"
#include "offloadcc/abi.h"

#include <algorithm>
#include <dlfcn.h>
#include <link.h>
#include <span>
#include <string_view>

namespace offloadcc::runtime {
namespace {

struct NoteSearch {
  uint32_t Kind;
  /// The contents of each note.
  std::vector<Span> Found;
};

} // namespace

static void searchNotes(Span Notes, uint64_t Alignment, NoteSearch &Search) {
  constexpr std::string_view Owner("offloadcc", sizeof "offloadcc");
  const auto Aligned = [&](uint64_t Address) {
    return (Address + Alignment - 1) / Alignment * Alignment;
  };
  while (Notes.Begin + sizeof(ElfW(Nhdr)) <= Notes.End) {
    const auto &Note = *toPointer<const ElfW(Nhdr)>(Notes.Begin);
    const uint64_t Name = Notes.Begin + sizeof Note;
    const uint64_t Value = Aligned(Name + Note.n_namesz);
    Notes.Begin = Aligned(Value + Note.n_descsz);
    if (Notes.Begin <= Notes.End && Note.n_type == Search.Kind &&
        std::string_view(toPointer<const char>(Name), Note.n_namesz) == Owner)
      Search.Found.push_back({Value, Value + Note.n_descsz});
  }
}

static std::vector<Span> notesOfKind(uint32_t Kind) {
  NoteSearch Search{Kind, {}};
  dl_iterate_phdr(
      [](dl_phdr_info *Module, size_t, void *Data) {
        for (const auto &Segment :
             std::span(Module->dlpi_phdr, Module->dlpi_phnum)) {
          const uint64_t Start = Module->dlpi_addr + Segment.p_vaddr;
          if (Segment.p_type == PT_NOTE)
            searchNotes({Start, Start + Segment.p_memsz},
                        Segment.p_align == 8 ? 8 : 4,
                        *static_cast<NoteSearch *>(Data));
        }
        return 0;
      },
      &Search);
  return Search.Found;
}

std::vector<const void *> notedObjects(uint32_t Kind) {
  std::vector<const void *> Objects;
  for (const Span &Note : notesOfKind(Kind))
    Objects.push_back(*toPointer<const void *const>(
        Note.Begin + *toPointer<const int32_t>(Note.Begin)));
  return Objects;
}

std::vector<std::string> notedTargets() {
  std::vector<std::string> Targets;
  for (const Span &Note : notesOfKind(OFFLOADCC_NOTE_TARGET))
    if (std::string Name(toPointer<const char>(Note.Begin), Note.size());
        std::ranges::find(Targets, Name) == Targets.end())
      Targets.push_back(std::move(Name));
  return Targets;
}

void keepLoaded(const void *Object) {
  Dl_info Module = {};
  // The program itself cannot be opened so, and need not be.
  if (dladdr(Object, &Module))
    dlopen(Module.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
}

} // namespace offloadcc::runtime
