// Compiled images, kept between runs. Any number of processes may share the
// folder with no lock, since an entry appears whole or not at all.

#ifndef OFFLOADCC_RUNTIME_IMAGE_DISKCACHE_H
#define OFFLOADCC_RUNTIME_IMAGE_DISKCACHE_H

#include <filesystem>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>

namespace offloadcc::runtime {

/// A folder that cannot be read or written only makes the cache useless.
class CacheEntry {
public:
  /// The options and parts are all that the value depends on. Throws if a
  /// variable that sets the cache up makes no sense.
  CacheEntry(const std::string &Options,
             std::initializer_list<std::string_view> KeyParts);

  /// Nothing if the entry is absent or damaged.
  std::optional<std::string> read() const;
  /// Whether it is worth making a value for `write`.
  bool isWritable() const;
  /// Also removes the entries that were used longest ago, down to the bound.
  void write(std::string_view Value) const;

private:
  std::string Key;
  /// Empty if the cache is off.
  std::filesystem::path File;
  uint64_t Bound = 0;
};

/// The bytes of an entry's file, and the way back from them.
std::string packCacheEntry(std::string_view Key, std::string_view Value);
std::optional<std::string_view> unpackCacheEntry(std::string_view Key,
                                                 std::string_view Bytes);

} // namespace offloadcc::runtime

#endif
