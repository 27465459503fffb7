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
    SmallVector<object::OffloadFile> Images;
    forEachObject(Input.Path, [&](MemoryBufferRef Object) {
      if (identify_magic(Object.getBuffer()) == file_magic::elf_relocatable)
        consumeError(object::extractOffloadBinaries(Object, Images));
    });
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
