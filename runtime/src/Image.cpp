#include "Image.h"

#include "Error.h"

#include <cstdint>
#include <cstring>

namespace offloadcc::runtime {
namespace {

struct Header {
  unsigned char Magic[4];
  uint32_t Version;
  uint64_t Size;
  uint64_t EntryOffset;
  uint64_t EntrySize;
};

struct Entry {
  uint16_t ImageKind;
  uint16_t OffloadKind;
  uint32_t Flags;
  uint64_t StringOffset;
  uint64_t StringCount;
  uint64_t ImageOffset;
  uint64_t ImageSize;
};

struct StringEntry {
  uint64_t KeyOffset;
  uint64_t ValueOffset;
};

} // namespace

[[noreturn]] static void damaged(const std::string &Reason) {
  throw Error("the device image is damaged: " + Reason);
}

static std::string_view slice(std::string_view Bytes, uint64_t Offset,
                              uint64_t Size) {
  if (Offset > Bytes.size() || Size > Bytes.size() - Offset)
    damaged("a part of it lies past its end");
  return Bytes.substr(Offset, Size);
}

template <typename Record>
static Record readRecord(std::string_view Bytes, uint64_t Offset) {
  Record Result;
  slice(Bytes, Offset, sizeof Result)
      .copy(reinterpret_cast<char *>(&Result), sizeof Result);
  return Result;
}

static std::string_view readString(std::string_view Bytes, uint64_t Offset) {
  const size_t End = Bytes.find('\0', Offset);
  if (End == std::string_view::npos)
    damaged("a string in it has no end");
  return Bytes.substr(Offset, End - Offset);
}

static Header readHeader(std::string_view Bytes) {
  const auto Head = readRecord<Header>(Bytes, 0);
  if (!Bytes.starts_with("\x10\xff\x10\xad"))
    damaged("it is not an offload binary");
  if (Head.Version != 1)
    throw Error("the device image has container version " +
                std::to_string(Head.Version) + ", and this runtime reads 1");
  return Head;
}

Image::Image(std::string_view Container) {
  const Header Head = readHeader(Container);
  Container = slice(Container, 0, Head.Size);
  const auto Body = readRecord<Entry>(Container, Head.EntryOffset);
  Payload = slice(Container, Body.ImageOffset, Body.ImageSize);
  for (uint64_t I = 0; I < Body.StringCount; ++I) {
    const auto Pair = readRecord<StringEntry>(
        Container, Body.StringOffset + (I * sizeof(StringEntry)));
    Strings[readString(Container, Pair.KeyOffset)] =
        readString(Container, Pair.ValueOffset);
  }
  if (get("version") != "1")
    throw Error("the device image has version '" + std::string(get("version")) +
                "', and this runtime reads 1");
}

Image Image::embeddedAt(const unsigned char *Container) {
  const auto *Bytes = reinterpret_cast<const char *>(Container);
  return Image({Bytes, readHeader({Bytes, sizeof(Header)}).Size});
}

std::string_view Image::get(std::string_view Key) const {
  const auto Found = Strings.find(Key);
  return Found == Strings.end() ? std::string_view() : Found->second;
}

void Image::requireFormat(std::string_view Format) const {
  if (get("format") != Format)
    throw Error("the device image has format '" + std::string(get("format")) +
                "', and this device takes '" + std::string(Format) + "'");
}

} // namespace offloadcc::runtime
