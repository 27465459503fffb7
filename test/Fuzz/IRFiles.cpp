// The forms of the IR: text, JSON, and what an object stores.

#include "offloadcc/IR/Text.h"
#include "offloadcc/IR/Verifier.h"
#include "offloadcc/Link/StoredUnit.h"
#include "offloadcc/Target/SavedIR.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Compression.h"
#include "llvm/Support/EndianStream.h"
#include "llvm/Support/xxhash.h"
#include <random>

using namespace llvm;
using namespace offloadcc;

static const TargetRegistry Registry;

static void build(Module &M, const Target &For) {
  Report Out;
  For.build(M, {.Headers = HEADERS, .Vectors = {.Bytes = 32}}, Out);
}

/// What was accepted must read back as it is written, and be fit for a target.
static void use(Module &M, const Target *PlannedFor = nullptr) {
  const std::unique_ptr<Module> Copy = copyModule(M);
  if (writeModule(*copyModule(*Copy)) != writeModule(*Copy))
    reportFatalInternalError("the text changes when it is read back");
  if (PlannedFor)
    return build(M, *PlannedFor);
  if (!isAsLowered(M))
    return;
  Report Out;
  checkEntries(M, *Registry.find("cpu_serial"), Out);
  for (StringRef Name : {"cpu_openmp", "opencl"})
    build(*copyModule(M), *Registry.find(Name));
}

static void readText(StringRef Bytes) {
  std::unique_ptr<Module> M;
  if (!errorToBool(readModule({Bytes, "input"}).moveInto(M)) &&
      !errorToBool(verify(*M)))
    use(*M);
}

static void readJson(StringRef Bytes) {
  SavedIR Saved;
  if (!errorToBool(loadIR({Bytes, "input"}, Registry).moveInto(Saved)))
    use(*Saved.IR, Saved.For);
}

/// With a right header and checksum, the parser goes on to the fields.
static std::string sealed(StringRef Fields) {
  SmallVector<uint8_t, 0> Packed;
  compression::zstd::compress(arrayRefFromStringRef(Fields), Packed, 1);
  std::string Bytes = "OFFLDIR\n";
  raw_string_ostream Out(Bytes);
  support::endian::Writer Numbers(Out, endianness::little);
  Numbers.write<uint32_t>(StoredUnitVersion);
  Numbers.write<uint64_t>(
      {xxh3_64bits(Packed) ^ Fields.size(), Fields.size(), Packed.size()});
  Out << toStringRef(Packed);
  return Bytes;
}

/// Each word of a text, and each list with all that it holds.
static std::vector<StringRef> partsOf(StringRef Text) {
  std::vector<StringRef> Parts;
  std::vector<size_t> Open;
  for (size_t I = 0, Word = 0; I < Text.size(); ++I) {
    if (!StringRef("(){}[]\",\n ").contains(Text[I]))
      continue;
    if (Word < I)
      Parts.push_back(Text.slice(Word, I));
    Word = I + 1;
    if (StringRef("({[").contains(Text[I])) {
      Open.push_back(I);
    } else if (StringRef(")}]").contains(Text[I]) && !Open.empty()) {
      Parts.push_back(Text.slice(Open.back(), I + 1));
      Open.pop_back();
    }
  }
  return Parts;
}

// NOLINTBEGIN(readability-identifier-naming)
extern "C" size_t LLVMFuzzerMutate(char *Start, size_t Size, size_t Most);

/// Changing bytes seldom gives IR that is accepted. So half of the time a part
/// is removed, or another is put before it or in its place.
extern "C" size_t LLVMFuzzerCustomMutator(char *Start, size_t Size, size_t Most,
                                          unsigned Seed) {
  std::minstd_rand Random(Seed);
  std::vector<StringRef> Parts = partsOf({Start, Size});
  if (Parts.empty() || Random() % 2 == 0)
    return LLVMFuzzerMutate(Start, Size, Most);
  const StringRef Old = Parts[Random() % Parts.size()];
  llvm::erase_if(Parts, [&](StringRef Part) {
    return isAlnum(Part.front()) ? !isAlnum(Old.front())
                                 : Part.front() != Old.front();
  });
  const std::string New = Parts[Random() % Parts.size()].str();
  const std::string Choices[] = {"", New + " " + Old.str(), New, New, New};
  const std::string Text = std::string(Start, Size)
                               .replace(Old.data() - Start, Old.size(),
                                        Choices[Random() % std::size(Choices)]);
  return Text.copy(Start, Most);
}

extern "C" int LLVMFuzzerTestOneInput(const char *Start, size_t Size) {
  const StringRef Bytes(Start, Size);
  if (Bytes.starts_with("(")) {
    readText(Bytes);
  } else if (Bytes.starts_with("{")) {
    readJson(Bytes);
  } else {
    consumeError(unpackUnits(Bytes).takeError());
    consumeError(unpackUnits(sealed(Bytes)).takeError());
  }
  return 0;
}
// NOLINTEND(readability-identifier-naming)
