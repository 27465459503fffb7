#include "offloadcc/Link/Images.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Object/OffloadBinary.h"

using namespace llvm;
using namespace llvm::object;

namespace offloadcc {

using Keys = std::map<std::string, std::string>;

static std::string container(const Image &I, StringRef Format, Keys Strings,
                             StringRef Payload) {
  auto Names = map_range(I.Entries,
                         [](const Function *F) { return StringRef(F->Name); });
  Strings.insert({{"producer", "offloadcc"},
                  {"version", std::to_string(I.Code.Version)},
                  {"target", I.For->name().str()},
                  {"format", Format.str()},
                  {"options", join(I.Code.Flags, " ")},
                  {"entries", join(Names, " ")},
                  // These two are what llvm-objdump shows.
                  {"triple", I.For->name().str()},
                  {"arch", Format.str()}});
  OffloadBinary::OffloadingImage Packed;
  for (const auto &[Key, Value] : Strings)
    Packed.StringData.insert({Key, Value});
  Packed.Image = MemoryBuffer::getMemBufferCopy(Payload);
  return OffloadBinary::write(Packed).str().str();
}

std::string packImage(const Image &I) {
  Keys OfSource = I.Code.Properties;
  if (!I.Compiled.empty())
    OfSource["compiled"] = std::to_string(I.Compiled.size());
  std::string Bytes = container(I, I.For->format(), OfSource,
                                I.For->isNative() ? "" : I.Code.Source);
  for (const CompiledForm &Form : I.Compiled)
    Bytes += container(I, Form.Format,
                       {{"architecture", Form.Architecture},
                        {"arch", Form.Architecture},
                        {"toolkit", std::to_string(Form.Toolkit)}},
                       Form.Bytes);
  return Bytes;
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
        << " bytes=" << Binary.getImage().size();
    for (StringRef Key : {"architecture", "toolkit", "recursive", "doubles"})
      if (StringRef Value = Binary.getString(Key); !Value.empty())
        Out << ' ' << Key << '=' << Value;
    Out << '\n';
  }
  return Error::success();
}

} // namespace offloadcc
