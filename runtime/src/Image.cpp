#include "Image.h"

#include "Error.h"

#include <charconv>
#include <cstdint>
#include <utility>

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
  if (get("version") != "1" && get("version") != "2")
    throw Error("the device image has version '" + std::string(get("version")) +
                "', and this runtime reads 1 and 2");
}

Image Image::embeddedAt(const unsigned char *Container) {
  const auto *Next = reinterpret_cast<const char *>(Container);
  const auto Take = [&] {
    const uint64_t Size = readHeader({Next, sizeof(Header)}).Size;
    return Image({std::exchange(Next, Next + Size), Size});
  };
  Image Source = Take();
  const std::string_view Text = Source.get("compiled");
  size_t Count = 0;
  std::from_chars(Text.data(), Text.data() + Text.size(), Count);
  while (Source.Compiled.size() < Count)
    Source.Compiled.push_back(Take());
  return Source;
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
