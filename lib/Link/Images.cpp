#include "offloadcc/Link/Images.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Object/OffloadBinary.h"

using namespace llvm;
using namespace llvm::object;

namespace offloadcc {

constexpr StringLiteral ImageVersion = "1";

std::string packImage(const Image &I) {
  std::string Options = join(I.Code.Flags, " ");
  std::string Entries =
      join(map_range(I.Entries,
                     [](const Function *F) { return StringRef(F->Name); }),
           " ");
  OffloadBinary::OffloadingImage Packed;
  std::pair<StringRef, StringRef> Strings[] = {
      {"producer", "offloadcc"},
      {"version", ImageVersion},
      {"target", I.For->name()},
      {"format", I.For->format()},
      {"options", Options},
      {"entries", Entries},
      // These two are what llvm-objdump shows.
      {"triple", I.For->name()},
      {"arch", I.For->format()}};
  for (const auto &Each : Strings)
    Packed.StringData.insert(Each);
  Packed.Image =
      MemoryBuffer::getMemBufferCopy(I.For->isNative() ? "" : I.Code.Source);
  return OffloadBinary::write(Packed).str().str();
}

Error listImages(StringRef Path, raw_ostream &Out) {
  ErrorOr<std::unique_ptr<MemoryBuffer>> File = MemoryBuffer::getFile(Path);
  if (!File)
    return errorCodeToError(File.getError());
  if (!is_contained({file_magic::elf_relocatable, file_magic::elf_executable,
                     file_magic::elf_shared_object, file_magic::archive},
                    identify_magic((*File)->getBuffer())))
    return createStringError("not an object, a library or a program");
  SmallVector<OffloadFile> Found;
  if (Error E = extractOffloadBinaries(**File, Found))
    return E;
  erase_if(Found, [](const OffloadFile &F) {
    return F.getBinary()->getString("producer") != "offloadcc";
  });
  if (Found.empty())
    Out << "no images\n";
  for (auto [I, Each] : enumerate(Found)) {
    const OffloadBinary &Binary = *Each.getBinary();
    Out << "image " << I << '\n';
    for (StringRef Key : {"target", "format", "options", "entries"})
      Out << "  " << Key << ": " << Binary.getString(Key) << '\n';
    Out << "  properties: version=" << Binary.getString("version")
        << " bytes=" << Binary.getImage().size() << '\n';
  }
  return Error::success();
}

} // namespace offloadcc
