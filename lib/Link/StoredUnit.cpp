#include "offloadcc/Link/StoredUnit.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Compression.h"
#include "llvm/Support/DataExtractor.h"
#include "llvm/Support/EndianStream.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/LEB128.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace offloadcc {
namespace {

constexpr StringLiteral UnitMagic = "OFFLDIR\n";

class UnitWriter {
public:
  void operator()(uint64_t Number) { encodeULEB128(Number, Out); }
  void operator()(const std::string &Text) {
    (*this)(Text.size());
    Out << Text;
  }
  template <typename A, typename B> void operator()(const std::pair<A, B> &P) {
    (*this)(P.first);
    (*this)(P.second);
  }
  void operator()(const std::ranges::range auto &List) {
    (*this)(List.size());
    for (const auto &Item : List)
      (*this)(Item);
  }

  std::string Bytes;

private:
  raw_string_ostream Out{Bytes};
};

class UnitReader {
public:
  explicit UnitReader(StringRef Bytes) : Data(Bytes, true, 8) {}

  void operator()(std::string &Text) { Text = Data.getBytes(At, number()); }
  void operator()(std::vector<std::string> &List) {
    for (uint64_t Left = number(); Left > 0 && At; --Left)
      (*this)(List.emplace_back());
  }
  void operator()(StoredUnit::Readings &Of) {
    for (uint64_t Left = number(); Left > 0 && At; --Left) {
      std::string Context;
      (*this)(Context);
      Of[Context] = number();
    }
  }

  bool succeeded() { return !errorToBool(At.takeError()); }

private:
  uint64_t number() { return Data.getULEB128(At); }

  DataExtractor Data;
  DataExtractor::Cursor At{0};
};

/// A later release may add fields at the end without a new version.
void forEachField(auto &Unit, auto &Visit) {
  Visit(Unit.Source);
  Visit(Unit.OffloadFlags);
  Visit(Unit.CodeFlags);
  Visit(Unit.Entries);
  Visit(Unit.Families);
  Visit(Unit.Texts);
  Visit(Unit.OfEntries);
  Visit(Unit.OfLibrary);
}

uint64_t checksum(StringRef Packed, uint64_t PlainSize) {
  return xxh3_64bits(Packed) ^ PlainSize;
}

Expected<StoredUnit> unpackUnit(StringRef &Section) {
  auto Damaged = [] { return createStringError("the IR in it is damaged"); };
  DataExtractor Data(Section, /*IsLittleEndian=*/true, 8);
  DataExtractor::Cursor At(0);
  StringRef Magic = Data.getBytes(At, UnitMagic.size());
  uint32_t Version = Data.getU32(At);
  uint64_t Sum = Data.getU64(At), PlainSize = Data.getU64(At);
  StringRef Packed = Data.getBytes(At, Data.getU64(At));
  bool IsWhole = !errorToBool(At.takeError());
  if (Magic == UnitMagic && Version > StoredUnitVersion)
    return createStringError(formatv(
        "the IR in it has version {0}, and this release reads up to {1}",
        Version, StoredUnitVersion));
  SmallVector<uint8_t, 0> Plain;
  if (!IsWhole || Magic != UnitMagic || Version == 0 ||
      Sum != checksum(Packed, PlainSize) ||
      errorToBool(compression::zstd::decompress(arrayRefFromStringRef(Packed),
                                                Plain, PlainSize)))
    return Damaged();
  Section = Section.drop_front(At.tell());

  StoredUnit Unit;
  UnitReader Read(toStringRef(Plain));
  forEachField(Unit, Read);
  auto HasText = [&](const auto &Each) {
    return Each.second < Unit.Texts.size();
  };
  if (!Read.succeeded() || !all_of(Unit.OfEntries, HasText) ||
      !all_of(Unit.OfLibrary, HasText))
    return Damaged();
  return Unit;
}

} // namespace

std::string deviceOnlyMarker(StringRef Symbol) {
  return ("offloadcc.device." + Symbol).str();
}

std::string incompleteSymbol(StringRef EntrySymbol) {
  return (EntrySymbol + "_device_code_calls_other_files__link_with_offloadcc")
      .str();
}

std::string packUnit(const StoredUnit &Unit) {
  UnitWriter Write;
  forEachField(Unit, Write);
  SmallVector<uint8_t, 0> Packed;
  compression::zstd::compress(arrayRefFromStringRef(Write.Bytes), Packed,
                              compression::zstd::BestSpeedCompression);
  std::string Bytes = UnitMagic.str();
  raw_string_ostream Out(Bytes);
  support::endian::Writer Numbers(Out, endianness::little);
  Numbers.write<uint32_t>(StoredUnitVersion);
  Numbers.write<uint64_t>(checksum(toStringRef(Packed), Write.Bytes.size()));
  Numbers.write<uint64_t>(Write.Bytes.size());
  Numbers.write<uint64_t>(Packed.size());
  Out << toStringRef(Packed);
  return Bytes;
}

Expected<std::vector<StoredUnit>> unpackUnits(StringRef Section) {
  std::vector<StoredUnit> Units;
  while (!Section.empty())
    if (Error E = unpackUnit(Section).moveInto(Units.emplace_back()))
      return E;
  return Units;
}

} // namespace offloadcc
