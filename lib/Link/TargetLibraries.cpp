#include "offloadcc/Link/TargetLibraries.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Object/Archive.h"
#include "llvm/Object/OffloadBinary.h"

using namespace llvm;

namespace offloadcc {

/// The flags are written for a compiler's driver, which has already run.
static void addForLinker(StringRef Flag, std::vector<std::string> &Arguments) {
  if (!Flag.consume_front("-Wl,")) {
    Arguments.push_back(Flag.str());
    return;
  }
  for (StringRef Part : split(Flag, ','))
    Arguments.push_back(Part.str());
}

static Error findImages(MemoryBufferRef File,
                        SmallVectorImpl<object::OffloadFile> &Images) {
  file_magic Kind = identify_magic(File.getBuffer());
  if (Kind == file_magic::elf_relocatable &&
      File.getBuffer().contains(".llvm.offloading"))
    return object::extractOffloadBinaries(File, Images);
  if (Kind != file_magic::archive)
    return Error::success();
  // The members of a thin archive are not among its bytes.
  auto Library = object::Archive::create(File);
  if (!Library)
    return Library.takeError();
  if (!(*Library)->isThin())
    return File.getBuffer().contains(".llvm.offloading")
               ? object::extractOffloadBinaries(File, Images)
               : Error::success();
  Error Damage = Error::success();
  for (const object::Archive::Child &Member : (*Library)->children(Damage)) {
    Expected<MemoryBufferRef> Bytes = Member.getMemoryBufferRef();
    consumeError(Bytes ? findImages(*Bytes, Images) : Bytes.takeError());
  }
  return Damage;
}

std::vector<std::string> targetLibraries(const LinkerInputs &Inputs) {
  std::vector<std::string> Arguments;
  StringSet<> Seen;
  for (const LinkerInputs::File &Input : Inputs.Files) {
    // The linker reports what is missing or damaged.
    auto File = MemoryBuffer::getFile(Input.Path);
    SmallVector<object::OffloadFile> Images;
    if (File)
      consumeError(findImages(**File, Images));
    for (const object::OffloadFile &Image : Images)
      if (StringRef List = Image.getBinary()->getString("libraries");
          !List.empty() && Seen.insert(List).second)
        for (StringRef Argument : split(List, '\n'))
          addForLinker(Argument, Arguments);
  }
  // Nothing refers to a library that only holds a device.
  if (!Arguments.empty()) {
    Arguments.insert(Arguments.begin(), {"--push-state", "--no-as-needed"});
    Arguments.emplace_back("--pop-state");
  }
  return Arguments;
}

} // namespace offloadcc
