#include "RuntimeChoice.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Object/ELFObjectFile.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"

using namespace llvm;

namespace offloadcc {

/// The strings that a library's dynamic section gives under these tags.
static std::vector<StringRef> dynamicStrings(const object::ELF64LEFile &File,
                                             ArrayRef<int64_t> Tags) {
  auto Entries = expectedToOptional(File.dynamicEntries());
  auto Sections = expectedToOptional(File.sections());
  if (!Entries || !Sections)
    return {};
  StringRef Table;
  for (const auto &Section : *Sections)
    if (Section.sh_type == ELF::SHT_DYNAMIC)
      Table = expectedToOptional(File.getLinkAsStrtab(Section)).value_or("");
  std::vector<StringRef> Found;
  for (const auto &Entry : *Entries)
    if (is_contained(Tags, Entry.getTag()))
      Found.push_back(Table.substr(Entry.getVal()).split('\0').first);
  return Found;
}

/// `Lists` are of folders, with colons between them. Empty if it is in none.
static std::string locate(StringRef Name, ArrayRef<StringRef> Lists,
                          StringRef Origin) {
  if (Name.contains('/'))
    return sys::fs::exists(Name) ? Name.str() : "";
  for (StringRef List : Lists)
    for (StringRef Folder : split(List, ':')) {
      bool IsRelative =
          Folder.consume_front("$ORIGIN") || Folder.consume_front("${ORIGIN}");
      std::string Path =
          ((IsRelative ? Origin : "") + Folder + "/" + Name).str();
      if (sys::fs::exists(Path))
        return Path;
    }
  return "";
}

std::vector<std::string> findSharedDependencies(const LinkerInputs &Inputs) {
  std::vector<std::string> Paths;
  StringSet<> Seen;
  for (const LinkerInputs::File &Input : Inputs.Files) {
    Paths.push_back(Input.Path);
    Seen.insert(sys::path::filename(Input.Path));
  }
  std::string Environment =
      sys::Process::GetEnv("LD_LIBRARY_PATH").value_or("");
  for (size_t I = 0; I < Paths.size(); ++I) {
    SmallString<128> Origin = sys::path::parent_path(Paths[I]);
    sys::fs::make_absolute(Origin);
    auto Opened = expectedToOptional(object::createBinary(Paths[I]));
    const auto *Library =
        Opened ? dyn_cast<object::ELF64LEObjectFile>(Opened->getBinary())
               : nullptr;
    if (!Library || Library->isRelocatableObject())
      continue;
    std::vector<StringRef> Lists =
        dynamicStrings(Library->getELFFile(), {ELF::DT_RUNPATH, ELF::DT_RPATH});
    Lists.emplace_back(Environment);
    append_range(Lists, Inputs.Folders);
    for (StringRef Name :
         dynamicStrings(Library->getELFFile(), {ELF::DT_NEEDED}))
      if (Seen.insert(Name).second)
        Paths.push_back(locate(Name, Lists, Origin));
  }
  return ArrayRef(Paths).drop_front(Inputs.Files.size());
}

} // namespace offloadcc
