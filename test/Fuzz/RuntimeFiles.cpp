// The runtime's parsers: images, captures and cache entries.

#include "Error.h"
#include "capture/CaptureFile.h"
#include "image/DiskCache.h"
#include "image/Image.h"

#include <cstdlib>

using namespace offloadcc::runtime;

static void readImage(std::string_view Bytes) {
  const Image Read(Bytes);
  Read.number("requirements", "fp64");
  Read.bytes("needed_at", "fp64@a.c:1:1");
  Read.verify();
}

/// With a right checksum, the parser goes on to the fields.
static void readSealedCapture(std::string_view Bytes) {
  const uint64_t Hash = hashBytes(Bytes);
  std::string Sealed(Bytes);
  Sealed.append(reinterpret_cast<const char *>(&Hash), sizeof Hash);
  parseCapture(Sealed, "input");
}

static void readCacheEntry(std::string_view Bytes) {
  const std::string_view Key = Bytes.substr(0, Bytes.size() / 8);
  const std::string Whole = packCacheEntry(Key, Bytes);
  if (unpackCacheEntry(Key, Whole) != Bytes)
    std::abort();
  const std::optional<std::string_view> Value = unpackCacheEntry("key", Bytes);
  if (Value && packCacheEntry("key", *Value) != Bytes)
    std::abort();
}

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char *Start, size_t Size) {
  for (void (*Read)(std::string_view) :
       {readImage, readSealedCapture, readCacheEntry,
        +[](std::string_view Bytes) { parseCapture(Bytes, "input"); }}) {
    try {
      Read({Start, Size});
    } catch (const Error &) {
      continue;
    }
  }
  return 0;
}
