#include "image/DiskCache.h"

#include "Error.h"
#include "image/Checksum.h"
#include "process/SharedLibrary.h"
#include "process/WholeFile.h"

#include <algorithm>
#include <charconv>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <sstream>
#include <sys/stat.h>
#include <unistd.h>
#include <vector>

namespace offloadcc::runtime {

namespace fs = std::filesystem;

/// The number is the version of the format.
static constexpr std::string_view EntryMagic = "offloadcc-cache 1\n";
static constexpr std::string_view EntrySuffix = ".offloadcc-image";

static std::string withLength(std::string_view Text) {
  return std::to_string(Text.size()) + "\n" + std::string(Text);
}

static std::string trailerOf(std::string_view Body) {
  const uint32_t Sum = checksum(Body);
  return {reinterpret_cast<const char *>(&Sum), sizeof Sum};
}

std::string packCacheEntry(std::string_view Key, std::string_view Value) {
  const std::string Body =
      std::string(EntryMagic) + withLength(Key) + std::string(Value);
  return Body + trailerOf(Body);
}

std::optional<std::string_view> unpackCacheEntry(std::string_view Key,
                                                 std::string_view Bytes) {
  // The whole key is compared, so two keys may hash to one name.
  const std::string Head = std::string(EntryMagic) + withLength(Key);
  if (Bytes.size() < Head.size() + sizeof(uint32_t) || !Bytes.starts_with(Head))
    return std::nullopt;
  const std::string_view Body =
      Bytes.substr(0, Bytes.size() - sizeof(uint32_t));
  if (!Bytes.ends_with(trailerOf(Body)))
    return std::nullopt;
  return Body.substr(Head.size());
}

static fs::path cacheFolder() {
  if (const char *Named = pathInVariable("OFFLOADCC_CACHE"))
    return Named == std::string_view("off") ? "" : Named;
  if (const char *Caches = pathInVariable("XDG_CACHE_HOME");
      Caches && *Caches == '/')
    return fs::path(Caches) / "offloadcc";
  const char *Home = pathInVariable("HOME");
  return Home ? fs::path(Home) / ".cache/offloadcc" : "";
}

static uint64_t cacheBound() {
  const char *Given = std::getenv("OFFLOADCC_CACHE_SIZE");
  if (!Given || !*Given)
    return 256 << 20;
  uint64_t Count = 0;
  const auto Parsed = std::from_chars(Given, Given + std::strlen(Given), Count);
  constexpr std::string_view Units[] = {"", "K", "M", "G"};
  const auto *Unit = std::ranges::find(Units, Parsed.ptr);
  const auto Shift = 10 * (Unit - Units);
  if (Parsed.ec != std::errc() || Unit == std::end(Units) ||
      Count > UINT64_MAX >> Shift)
    throw Error("OFFLOADCC_CACHE_SIZE is '" + std::string(Given) +
                "', which is not a number of bytes, such as 500000 or 64M");
  return Count << Shift;
}

/// Then the result depends on more than the key can hold.
static bool readsFiles(const std::string &Options) {
  std::istringstream Words(Options);
  for (std::string Word; Words >> Word;)
    if (Word.starts_with("-I") || Word.starts_with("-i") ||
        Word.starts_with("--include") || Word.starts_with("--pre-include"))
      return true;
  return false;
}

CacheEntry::CacheEntry(const std::string &Options,
                       std::initializer_list<std::string_view> KeyParts)
    : File(readsFiles(Options) ? "" : cacheFolder()), Bound(cacheBound()) {
  if (File.empty())
    return;
  Key = withLength(Options);
  for (const std::string_view Part : KeyParts)
    Key += withLength(Part);
  File /= formatAddress(std::hash<std::string>()(Key)).substr(2) +
          std::string(EntrySuffix);
}

std::optional<std::string> CacheEntry::read() const {
  std::error_code Fault;
  const uint64_t Size = fs::file_size(File, Fault);
  std::FILE *Stream =
      Fault || Size > Bound ? nullptr : std::fopen(File.c_str(), "rbe");
  if (!Stream)
    return std::nullopt;
  std::string Bytes(Size, '\0');
  Bytes.resize(std::fread(Bytes.data(), 1, Size, Stream));
  std::fclose(Stream);
  const std::optional<std::string_view> Value = unpackCacheEntry(Key, Bytes);
  if (!Value)
    return std::nullopt;
  fs::last_write_time(File, fs::file_time_type::clock::now(), Fault);
  return std::string(*Value);
}

bool CacheEntry::isWritable() const {
  if (File.empty() || Bound == 0)
    return false;
  // The entries are code that will be run, so a new folder is private.
  fs::path Folder;
  for (const fs::path &Step : File.parent_path())
    mkdir((Folder /= Step).c_str(), 0700);
  return access(Folder.c_str(), W_OK | X_OK) == 0;
}

/// The folder may hold files that are not ours. Those are left alone.
static void trimFolder(const fs::path &Folder, uint64_t Bound) {
  struct Stored {
    fs::file_time_type Used;
    uint64_t Size;
    fs::path File;
  };
  std::vector<Stored> Entries;
  const auto LongAgo = fs::file_time_type::clock::now() - std::chrono::hours(1);
  std::error_code Fault;
  for (fs::directory_iterator Next(Folder, Fault), End; !Fault && Next != End;
       Next.increment(Fault)) {
    const std::string Name = Next->path().filename();
    if (Name.find(EntrySuffix) == std::string::npos)
      continue;
    std::error_code NoTime, NoSize;
    Stored Each{Next->last_write_time(NoTime), Next->file_size(NoSize),
                Next->path()};
    if (NoTime || NoSize)
      continue;
    if (Name.ends_with(EntrySuffix))
      Entries.push_back(std::move(Each));
    else if (Each.Used < LongAgo) // The draft of a process that was killed.
      unlink(Each.File.c_str());
  }
  std::ranges::sort(Entries, std::greater(), &Stored::Used);
  uint64_t Total = 0;
  for (const Stored &Each : Entries)
    if ((Total += Each.Size) > Bound)
      unlink(Each.File.c_str());
}

void CacheEntry::write(std::string_view Value) const {
  if (!isWritable())
    return;
  const std::string Bytes = packCacheEntry(Key, Value);
  // An entry that cannot be written is only built again.
  if (Bytes.size() <= Bound)
    writeWholeFile(File, Bytes);
  trimFolder(File.parent_path(), Bound);
}

} // namespace offloadcc::runtime
