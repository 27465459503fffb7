// The forms of the IR: text, JSON, and what an object stores.

#include "offloadcc/IR/Text.h"
#include "offloadcc/IR/Verifier.h"
#include "offloadcc/Link/StoredUnit.h"
#include "offloadcc/Target/SavedIR.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Compression.h"
#include "llvm/Support/EndianStream.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
using namespace offloadcc;

static std::string textOf(const Module &M) {
  std::string Text;
  raw_string_ostream Out(Text);
  writeModule(M, Out);
  return Text;
}

/// What was accepted must read back as it is written, and pass through the
/// checks that every target starts with.
static void use(Module &M) {
  const std::unique_ptr<Module> Copy = copyModule(M);
  if (textOf(*copyModule(*Copy)) != textOf(*Copy))
    reportFatalInternalError("the text changes when it is read back");
  Report Out;
  checkEntries(M, Out);
}

static void readText(StringRef Bytes) {
  std::unique_ptr<Module> M;
  if (!errorToBool(readModule({Bytes, "input"}).moveInto(M)) &&
      !errorToBool(verify(*M)))
    use(*M);
}

static void readJson(StringRef Bytes) {
  static const TargetRegistry Registry;
  SavedIR Saved;
  if (!errorToBool(loadIR({Bytes, "input"}, Registry).moveInto(Saved)) &&
      !Saved.For)
    use(*Saved.IR);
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

// NOLINTNEXTLINE(readability-identifier-naming)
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
