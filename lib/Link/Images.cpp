#include "offloadcc/Link/Images.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Object/OffloadBinary.h"
#include "llvm/Support/CRC.h"

using namespace llvm;
using namespace llvm::object;

namespace offloadcc {

using Keys = std::map<std::string, std::string>;

static std::string checksumOf(const Keys &Strings, StringRef Payload) {
  std::string Bytes;
  for (const auto &[Key, Value] : Strings)
    if (Key != "checksum")
      Bytes.append(Key).append(1, '\0').append(Value).append(1, '\0');
  return utohexstr(crc32(crc32(arrayRefFromStringRef(Bytes)),
                         arrayRefFromStringRef(Payload)),
                   /*LowerCase=*/true, /*Width=*/8);
}

static std::string kindOfImage(const Image &I) {
  if (I.For->isNative())
    return "host";
  return StringSwitch<std::string>(I.For->format())
      .Case("opencl-c", "opencl")
      .Case("cuda-c", "cuda")
      .Default("plugin");
}

static std::string container(const Image &I, StringRef Format, Keys Strings,
                             StringRef Payload) {
  auto Names = map_range(I.Entries,
                         [](const Function *F) { return StringRef(F->Name); });
  Strings.insert({{"producer", "offloadcc"},
                  {"version", std::to_string(I.Code.Version)},
                  {"kind", kindOfImage(I)},
                  {"target", I.For->name().str()},
                  {"format", Format.str()},
                  {"options", join(I.Code.Flags, " ")},
                  {"link-options", join(I.LinkFlags, " ")},
                  {"entries", join(Names, " ")},
                  // These two are what llvm-objdump shows.
                  {"triple", I.For->name().str()},
                  {"arch", Format.str()}});
  // A container's strings end at a zero, so bytes are written in hexadecimal.
  for (const auto &[Set, Properties] : I.Sets)
    for (const auto &[Name, Value] : Properties) {
      const auto *Number = std::get_if<uint32_t>(&Value);
      Strings[formatv("property.{0}.{1}", Set, Name)] =
          Number ? "u32:" + std::to_string(*Number)
                 : "bytes:" + toHex(std::get<std::string>(Value));
    }
  Strings["checksum"] = checksumOf(Strings, Payload);

  OffloadBinary::OffloadingImage Packed{};
  Packed.TheOffloadKind = Strings["kind"] == "cuda" ? OFK_Cuda : OFK_None;
  Packed.TheImageKind = StringSwitch<ImageKind>(Format)
                            .Case("cubin", IMG_Cubin)
                            .Case("ptx", IMG_PTX)
                            .Case("spirv", IMG_SPIRV)
                            .Case("amdhsa", IMG_Object)
                            .Default(IMG_None);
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
  for (const CompiledForm &Form : I.Compiled) {
    Keys OfForm = Form.Keys;
    OfForm["architecture"] = OfForm["arch"] = Form.Architecture;
    Bytes += container(I, Form.Format, OfForm, Form.Bytes);
  }
  return Bytes;
}

static void printPropertySets(const Keys &Strings, raw_ostream &Out) {
  StringRef Open;
  for (const auto &[Key, Stored] : Strings) {
    StringRef Path = Key, Value = Stored;
    if (!Path.consume_front("property."))
      continue;
    auto [Set, Name] = Path.split('.');
    if (std::exchange(Open, Set) != Set)
      Out << "  set " << Set << ":\n";
    Out << "    " << Name << " = ";
    if (std::string Bytes;
        Value.consume_front("bytes:") && tryGetFromHex(Value, Bytes)) {
      Out << '"';
      printEscapedString(Bytes, Out);
      Out << "\"\n";
    } else {
      Value.consume_front("u32:");
      Out << Value << '\n';
    }
  }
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
    Keys Strings;
    for (const auto &[Key, Value] : Binary.strings())
      Strings[Key.str()] = Value;
    if (Strings["checksum"] != checksumOf(Strings, Binary.getImage()))
      return createStringError("image " + Twine(I) +
                               " is damaged: its checksum is wrong");
    Out << "image " << I << '\n';
    for (StringRef Key : {"target", "format", "options", "entries"})
      Out << "  " << Key << ": " << Binary.getString(Key) << '\n';
    Out << "  properties: version=" << Binary.getString("version")
        << " bytes=" << Binary.getImage().size();
    for (StringRef Key : {"architecture", "toolkit", "recursive"})
      if (StringRef Value = Binary.getString(Key); !Value.empty())
        Out << ' ' << Key << '=' << Value;
    Out << '\n';
    for (StringRef Key : {"kind", "link-options", "driver"})
      if (StringRef Value = Binary.getString(Key); !Value.empty())
        Out << "  " << Key << ": " << Value << '\n';
    printPropertySets(Strings, Out);
  }
  return Error::success();
}

} // namespace offloadcc
