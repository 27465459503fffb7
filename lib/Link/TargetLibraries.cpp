#include "offloadcc/Link/TargetLibraries.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Object/OffloadBinary.h"

using namespace llvm;

namespace offloadcc {

std::vector<std::string> targetLibraries(ArrayRef<std::string> Files) {
  std::vector<std::string> Arguments;
  StringSet<> Seen;
  for (const std::string &Path : Files) {
    // The linker reports what is missing or damaged.
    auto File = MemoryBuffer::getFile(Path);
    if (!File ||
        !is_contained({file_magic::elf_relocatable, file_magic::archive},
                      identify_magic((*File)->getBuffer())))
      continue;
    SmallVector<object::OffloadFile> Images;
    consumeError(object::extractOffloadBinaries(**File, Images));
    for (const object::OffloadFile &Image : Images)
      if (StringRef List = Image.getBinary()->getString("libraries");
          !List.empty() && Seen.insert(List).second)
        for (StringRef Argument : split(List, '\n'))
          Arguments.push_back(Argument.str());
  }
  return Arguments;
}

} // namespace offloadcc
