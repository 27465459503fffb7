#include "image/Image.h"

#include "Error.h"
#include "image/Checksum.h"
#include "memory/Segments.h"

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <cstdio>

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

static constexpr uint64_t LargestImage = 1 << 30;
/// Keys can share their text, so the size of the image does not bound the time
/// that they take to read.
static constexpr uint64_t LargestDescription = 1 << 26;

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
  if (Head.Size > LargestImage)
    damaged("it claims " + std::to_string(Head.Size) +
            " bytes, and an image has at most " + std::to_string(LargestImage));
  return Head;
}

Image::Image(std::string_view Container) {
  const Header Head = readHeader(Container);
  Container = slice(Container, 0, Head.Size);
  const auto Body = readRecord<Entry>(Container, Head.EntryOffset);
  Payload = slice(Container, Body.ImageOffset, Body.ImageSize);
  uint64_t Described = 0;
  for (uint64_t I = 0; I < Body.StringCount; ++I) {
    const auto Pair = readRecord<StringEntry>(
        Container, Body.StringOffset + (I * sizeof(StringEntry)));
    const std::string_view Key = readString(Container, Pair.KeyOffset);
    const std::string_view Value = readString(Container, Pair.ValueOffset);
    // Each key also costs a node of the map.
    Described += Key.size() + Value.size() + 64;
    if (Described > LargestDescription)
      damaged("its description takes more than " +
              std::to_string(LargestDescription) + " bytes");
    Strings[Key] = Value;
  }
  if (get("version") != "1" && get("version") != "2")
    throw Error("the device image has version '" + std::string(get("version")) +
                "', and this runtime reads 1 and 2");
}

/// A damaged size must not lead out of the program.
static std::string_view bytesFrom(const unsigned char *Start) {
  uint64_t Room = PTRDIFF_MAX;
  for (const Span &Segment : loadedSegments(Start))
    if (Segment.contains(toAddress(Start)))
      Room = Segment.End - toAddress(Start);
  return {reinterpret_cast<const char *>(Start), Room};
}

Image Image::embeddedAt(const unsigned char *Container) {
  std::string_view Rest = bytesFrom(Container);
  const auto Take = [&] {
    Image Next(Rest);
    Rest.remove_prefix(readHeader(Rest).Size);
    return Next;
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

std::optional<std::string_view> Image::property(std::string_view Set,
                                                std::string_view Name,
                                                std::string_view Type) const {
  const std::string_view Value =
      get("property." + std::string(Set) + "." + std::string(Name));
  if (!Value.starts_with(Type))
    return std::nullopt;
  return Value.substr(Type.size());
}

template <typename Number>
static Number readDigits(std::string_view Digits, int Base) {
  Number Value = 0;
  const auto Parsed = std::from_chars(
      Digits.data(), Digits.data() + Digits.size(), Value, Base);
  if (Parsed.ec != std::errc() || Parsed.ptr != Digits.data() + Digits.size())
    damaged("a property in it has no number");
  return Value;
}

std::optional<uint32_t> Image::number(std::string_view Set,
                                      std::string_view Name) const {
  const std::optional<std::string_view> Digits = property(Set, Name, "u32:");
  if (!Digits)
    return std::nullopt;
  return readDigits<uint32_t>(*Digits, 10);
}

std::optional<std::string> Image::bytes(std::string_view Set,
                                        std::string_view Name) const {
  const std::optional<std::string_view> Digits = property(Set, Name, "bytes:");
  if (!Digits)
    return std::nullopt;
  std::string Bytes;
  for (size_t At = 0; At < Digits->size(); At += 2)
    Bytes += static_cast<char>(readDigits<uint8_t>(slice(*Digits, At, 2), 16));
  return Bytes;
}

static constexpr std::string_view PrivateKey = "private.";

static uint64_t numberOrZero(std::string_view Text) {
  uint64_t Number = 0;
  std::from_chars(Text.data(), Text.data() + Text.size(), Number);
  return Number;
}

uint64_t Image::privateBytes(std::string_view Kernel) const {
  return numberOrZero(get(std::string(PrivateKey).append(Kernel)));
}

uint64_t Image::groupSize(std::string_view Kernel) const {
  return numberOrZero(get(std::string("group.").append(Kernel)));
}

uint64_t Image::mostPrivateBytes() const {
  uint64_t Most = 0;
  for (const auto &[Key, Value] : Strings)
    if (Key.starts_with(PrivateKey))
      Most = std::max(Most, privateBytes(Key.substr(PrivateKey.size())));
  return Most;
}

void Image::verify() const {
  for (const Image &Form : Compiled)
    Form.verify();
  uint32_t Sum = 0;
  for (const auto &[Key, Value] : Strings)
    if (Key != "checksum")
      for (const std::string_view Text : {Key, Value})
        Sum = checksum({Text.data(), Text.size() + 1}, Sum);
  char Digits[9];
  std::snprintf(Digits, sizeof Digits, "%08x", checksum(Payload, Sum));
  if (get("checksum") != Digits)
    damaged("its checksum is wrong");
}

void Image::requireFormat(std::string_view Format) const {
  if (get("format") != Format)
    throw Error("the device image has format '" + std::string(get("format")) +
                "', and this device takes '" + std::string(Format) + "'");
}

} // namespace offloadcc::runtime
