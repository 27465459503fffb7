#ifndef OFFLOADCC_RUNTIME_IMAGE_IMAGE_H
#define OFFLOADCC_RUNTIME_IMAGE_IMAGE_H

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace offloadcc::runtime {

/// The description and payload of an LLVM OffloadBinary. It refers to the
/// container's bytes, and does not copy them.
class Image {
public:
  /// Throws if the container is damaged or of another version.
  explicit Image(std::string_view Container);

  /// For a container that is known only by its address, and those after it
  /// that hold its compiled forms.
  static Image embeddedAt(const unsigned char *Container);

  /// The value of a key, or the empty string.
  std::string_view get(std::string_view Key) const;
  std::string_view payload() const { return Payload; }
  /// What `--offload-arch` made of the payload.
  const std::vector<Image> &compiled() const { return Compiled; }

  /// A property of a named set, if it is there and has this type.
  std::optional<uint32_t> number(std::string_view Set,
                                 std::string_view Name) const;
  std::optional<std::string> bytes(std::string_view Set,
                                   std::string_view Name) const;

  /// What a thread of this kernel needs for its variables, or zero if little.
  uint64_t privateBytes(std::string_view Kernel) const;
  /// The same for the kernel that needs the most.
  uint64_t mostPrivateBytes() const;
  /// If not zero, a launch's count is this many threads for each of its groups.
  uint64_t groupSize(std::string_view Kernel) const;

  /// Reads every byte, also of the compiled forms, and throws if a checksum is
  /// wrong.
  void verify() const;
  /// Throws unless the payload has this format.
  void requireFormat(std::string_view Format) const;

private:
  std::optional<std::string_view> property(std::string_view Set,
                                           std::string_view Name,
                                           std::string_view Type) const;

  std::map<std::string_view, std::string_view> Strings;
  std::string_view Payload;
  std::vector<Image> Compiled;
};

} // namespace offloadcc::runtime

#endif
