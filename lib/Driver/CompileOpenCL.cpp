#include "BuildImages.h"
#include "offloadcc/System/Installation.h"
#include "offloadcc/System/OutputFiles.h"
#include "offloadcc/System/TemporaryFiles.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Program.h"

using namespace llvm;

namespace offloadcc {

/// Feeds a program its input, and gives what it writes to the file that is
/// added as its last argument. A failure has the program's messages.
static Expected<std::string> runFilter(ArrayRef<std::string> Command,
                                       StringRef Input) {
  std::string Paths[3];
  for (std::string &Path : Paths)
    if (Error E = makeTemporaryFile(".tmp").moveInto(Path))
      return E;
  auto &[In, Made, Log] = Paths;
  if (std::error_code Fault = writeFile(In, Input))
    return createFileError(In, Fault);
  SmallVector<StringRef> Arguments(Command.begin(), Command.end());
  Arguments.push_back(Made);
  std::string Trouble;
  int Status = sys::ExecuteAndWait(Command.front(), Arguments, std::nullopt,
                                   {In, Log, Log}, 0, 0, &Trouble);
  StringRef Path = Status == 0 ? Made : Log;
  ErrorOr<std::unique_ptr<MemoryBuffer>> Text = MemoryBuffer::getFile(Path);
  if (!Text)
    return createFileError(Path, Text.getError());
  if (Status == 0)
    return (*Text)->getBuffer().str();
  std::string Messages = (*Text)->getBuffer().str() + Trouble;
  return createStringError(StringRef(Messages).trim());
}

static Expected<std::string>
runClangOn(StringRef Source, ArrayRef<std::string> Flags, const Image &I) {
  std::vector<std::string> Command = {
      OFFLOADCC_CLANG, "-fno-crash-diagnostics", "-fbracket-depth=100000",
      "-cl-fp32-correctly-rounded-divide-sqrt", "-fdebug-compilation-dir=."};
  append_range(Command, Flags);
  append_range(Command, I.Code.Flags);
  // An OpenCL compiler takes the options of its linker too.
  append_range(Command, I.LinkFlags);
  append_values(Command, "-xcl", "-", "-o");
  return runFilter(Command, Source);
}

/// LLVM writes an integer zero as OpConstantNull, also where it numbers a
/// field. There the specification asks for an OpConstant.
static Expected<std::string> spellOutZeros(StringRef Spirv) {
  constexpr uint32_t HeaderWords = 5, TypeInt = 21, Constant = 43,
                     ConstantNull = 46;
  ArrayRef Words(reinterpret_cast<const support::ulittle32_t *>(Spirv.data()),
                 Spirv.size() / 4);
  auto Refuse = [] {
    return createStringError("Clang's output is not SPIR-V");
  };
  if (Words.size() < HeaderWords || Words[0] != 0x07230203)
    return Refuse();
  std::vector<uint32_t> Result(Words.begin(), Words.begin() + HeaderWords);
  DenseSet<uint32_t> IndexTypes;
  for (Words = Words.drop_front(HeaderWords); !Words.empty();) {
    ArrayRef Instruction = Words.take_front(Words[0] >> 16);
    if (Instruction.empty())
      return Refuse();
    Words = Words.drop_front(Instruction.size());
    uint32_t Opcode = Instruction[0] & 0xffff;
    if (Opcode == TypeInt && Instruction[2] == 32)
      IndexTypes.insert(Instruction[1]);
    if (Opcode == ConstantNull && IndexTypes.contains(Instruction[1]))
      append_values(Result, (4 << 16) | Constant, Instruction[1],
                    Instruction[2], 0);
    else
      append_range(Result, Instruction);
  }
  return std::string(reinterpret_cast<const char *>(Result.data()),
                     4 * Result.size());
}

Expected<CompiledForm> compileToSpirv(const Image &I) {
  // The driver optimises, and it knows the device.
  Expected<std::string> Bytes =
      runClangOn(I.Code.Source, {"--target=spirv64v1.2", "-c", "-O0"}, I);
  if (Bytes)
    Bytes = spellOutZeros(*Bytes);
  if (!Bytes)
    return Bytes.takeError();
  return CompiledForm{"spirv", "spirv64", {{"il", "SPIR-V_1.2"}}, *Bytes};
}

/// The functions that lld's messages call undefined.
static std::string undefinedIn(StringRef Log) {
  SetVector<StringRef> Names;
  for (StringRef Line : split(Log, '\n'))
    if (Line.contains("error: undefined "))
      Names.insert(Line.split("symbol: ").second.split('(').first);
  return join(Names, "', '");
}

Expected<CompiledForm> compileToAmdhsa(const Image &I,
                                       const std::string &Architecture,
                                       ArrayRef<std::string> RocmFlags,
                                       const TargetOptions &ForTargets) {
  // Left to itself, Clang would take any ld.lld, and an older one refuses the
  // code.
  if (!sys::fs::can_execute(OFFLOADCC_LLD))
    return createStringError(
        "LLVM 22's linker is missing, which should be '" OFFLOADCC_LLD
        "'; on Debian, install lld-22");
  auto Compile = [&](StringRef Prelude, ArrayRef<std::string> More) {
    std::vector<std::string> Flags = {
        "--target=amdgcn-amd-amdhsa", "-mcpu=" + Architecture,
        "-mcode-object-version=5", "-O3",
        std::string("--ld-path=") + OFFLOADCC_LLD};
    append_range(Flags, More);
    return runClangOn(Prelude.str() + I.Code.Source, Flags, I);
  };
  Expected<std::string> Bytes =
      Compile(supportCode(ForTargets, "device/amdhsa.cl"), {"-nogpulib"});
  if (!Bytes) {
    std::string Log = toString(Bytes.takeError());
    std::string Missing = undefinedIn(Log);
    if (Missing.empty())
      return createStringError(Log);
    Bytes = Compile("", RocmFlags);
    if (!Bytes) {
      Log = toString(Bytes.takeError());
      if (StringRef(Log).contains("cannot find ROCm device library"))
        Log = "the code needs '" + Missing +
              "' from the ROCm device library, which is not installed; see "
              "--rocm-path";
      return createStringError(Log);
    }
  }
  if (!StringRef(*Bytes).starts_with("\177ELF"))
    return createStringError("Clang's output is not a code object");
  return CompiledForm{"amdhsa", Architecture, {}, *Bytes};
}

Expected<CompiledForm> compileWithDriver(const Image &I,
                                         const std::string &Device) {
  // A driver brings an LLVM of its own, so it cannot be loaded beside ours.
  Expected<std::string> Made =
      runFilter({installedPath("bin/offloadcc-clbuild"), Device,
                 join(I.Code.Flags, " ") + " " + join(I.LinkFlags, " ")},
                I.Code.Source);
  if (!Made)
    return Made.takeError();
  auto [Driver, Binary] = StringRef(*Made).split('\0');
  std::string Name = Device;
  replace(Name, ':', '-');
  return CompiledForm{
      "opencl-binary", Name, {{"driver", Driver.str()}}, Binary.str()};
}

} // namespace offloadcc
