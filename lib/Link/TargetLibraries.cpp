#include "offloadcc/Link/TargetLibraries.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/BinaryFormat/Magic.h"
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

std::vector<std::string> targetLibraries(const LinkerInputs &Inputs) {
  std::vector<std::string> Arguments;
  StringSet<> Seen;
  for (const LinkerInputs::File &Input : Inputs.Files) {
    // The linker reports what is missing or damaged.
    auto File = MemoryBuffer::getFile(Input.Path);
    if (!File ||
        !is_contained({file_magic::elf_relocatable, file_magic::archive},
                      identify_magic((*File)->getBuffer())) ||
        !(*File)->getBuffer().contains(".llvm.offloading"))
      continue;
    SmallVector<object::OffloadFile> Images;
    consumeError(object::extractOffloadBinaries(**File, Images));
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
