#include "capture/CaptureFile.h"

#include "Error.h"
#include "process/WholeFile.h"

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <memory>
#include <sys/stat.h>

namespace offloadcc::runtime {

static constexpr std::string_view Magic = "offloadcc-capture\n";
static constexpr uint64_t Version = 1;

namespace {

struct Writer {
  std::string Bytes;

  void word(uint64_t Value) {
    Bytes.append(reinterpret_cast<const char *>(&Value), sizeof Value);
  }
  void text(const std::string &Value) {
    word(Value.size());
    Bytes += Value;
  }
  template <typename Item, typename Action>
  void list(const std::vector<Item> &Items, Action Each) {
    word(Items.size());
    for (const Item &Next : Items)
      Each(Next);
  }
};

struct Reader {
  std::string_view Rest;
  const std::string &Path;

  void require(bool Holds, const char *Otherwise) const {
    if (!Holds)
      throw Error("the capture '" + Path + "' is damaged: " + Otherwise);
  }
  std::string_view take(uint64_t Size) {
    require(Size <= Rest.size(), "it ends too soon");
    const std::string_view Taken = Rest.substr(0, Size);
    Rest.remove_prefix(Size);
    return Taken;
  }
  void word(uint64_t &Value) {
    std::memcpy(&Value, take(sizeof Value).data(), sizeof Value);
  }
  uint64_t word() {
    uint64_t Value = 0;
    word(Value);
    return Value;
  }
  void text(std::string &Value) { Value = take(word()); }
  template <typename Item, typename Action>
  void list(std::vector<Item> &Items, Action Each) {
    for (uint64_t Count = word(); Count; --Count)
      Each(Items.emplace_back());
  }
};

struct Closer {
  void operator()(std::FILE *Stream) const { std::fclose(Stream); }
};
using File = std::unique_ptr<std::FILE, Closer>;

} // namespace

/// The order of the fields, for both directions.
template <typename Stream, typename Captured>
static void visitFields(Stream &S, Captured &Call) {
  S.text(Call.Entry);
  S.text(Call.Location);
  S.text(Call.Target);
  S.word(Call.ModuleHash);
  S.word(Call.ModuleBase);
  S.word(Call.EntryAddress);
  S.list(Call.Arguments, [&](auto &Address) { S.word(Address); });
  S.list(Call.Names, [&](auto &Name) {
    S.text(Name.Text);
    S.word(Name.Address);
    S.word(Name.End);
  });
  S.list(Call.Data, [&](auto &Memory) {
    S.word(Memory.Address);
    S.text(Memory.Before);
    S.text(Memory.After);
  });
  S.list(Call.Mapped, [&](auto &Mapping) {
    S.word(Mapping.Begin);
    S.word(Mapping.End);
  });
  S.text(Call.Output);
}

uint64_t hashBytes(std::string_view Bytes) {
  // FNV-1a.
  uint64_t Hash = 0xcbf29ce484222325;
  for (const unsigned char Byte : Bytes)
    Hash = (Hash ^ Byte) * 0x100000001b3;
  return Hash;
}

void writeCapture(const CapturedCall &Call, const std::string &Path) {
  Writer Out{std::string(Magic)};
  Out.word(Version);
  visitFields(Out, Call);
  Out.word(Call.ThreadCount.has_value());
  Out.word(Call.ThreadCount.value_or(0));
  Out.word(hashBytes(Out.Bytes));

  if (const int Fault = writeWholeFile(Path, Out.Bytes, S_IRUSR | S_IWUSR))
    throw Error("cannot write the capture '" + Path +
                "': " + std::strerror(Fault));
}

static std::string readFile(const std::string &Path) {
  const File Stream(std::fopen(Path.c_str(), "rbe"));
  std::string Bytes;
  char Chunk[1 << 16];
  while (Stream && !std::feof(Stream.get()) && !std::ferror(Stream.get())) {
    Bytes.append(Chunk, std::fread(Chunk, 1, sizeof Chunk, Stream.get()));
    if (!Bytes.starts_with(Magic))
      break;
  }
  if (!Stream || std::ferror(Stream.get()))
    throw Error("cannot read the capture '" + Path +
                "': " + std::strerror(errno));
  return Bytes;
}

CapturedCall readCapture(const std::string &Path) {
  return parseCapture(readFile(Path), Path);
}

CapturedCall parseCapture(std::string_view Bytes, const std::string &Path) {
  if (!Bytes.starts_with(Magic))
    throw Error("'" + Path + "' is not a capture");
  Reader In{Bytes.substr(Magic.size()), Path};
  if (const uint64_t Found = In.word(); Found != Version)
    throw Error("the capture '" + Path + "' has version " +
                std::to_string(Found) + ", and this runtime reads version " +
                std::to_string(Version));
  const size_t Hashed = Bytes.size() - sizeof(uint64_t);
  In.require(Reader{Bytes.substr(Hashed), Path}.word() ==
                 hashBytes(Bytes.substr(0, Hashed)),
             "its checksum is wrong");

  CapturedCall Call;
  visitFields(In, Call);
  const bool HasThreads = In.word() != 0;
  if (const uint64_t Threads = In.word(); HasThreads)
    Call.ThreadCount = static_cast<int64_t>(Threads);
  In.require(In.Rest.size() == sizeof(uint64_t), "its length is wrong");
  uint64_t End = 0;
  for (const CapturedCall::Memory &Each : Call.Data) {
    In.require(Each.Address >= End && Each.Before.size() == Each.After.size() &&
                   Each.Address + Each.Before.size() > Each.Address,
               "its memory is out of order");
    End = Each.Address + Each.Before.size();
  }
  return Call;
}

} // namespace offloadcc::runtime
