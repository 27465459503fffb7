#ifndef OFFLOADCC_RUNTIME_MEMORY_HOSTPAGES_H
#define OFFLOADCC_RUNTIME_MEMORY_HOSTPAGES_H

#include "memory/Span.h"

#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>

namespace offloadcc::runtime {

/// Rounds up by at most an eighth, so that slowly growing data seldom
/// reallocates, and large data wastes little.
uint64_t withHeadroom(uint64_t Size);

/// Host pages that are never taken for a part of the program's memory.
class HostPages {
public:
  HostPages() = default;
  HostPages(const HostPages &) = delete;
  HostPages &operator=(const HostPages &) = delete;
  ~HostPages() { resize(0); }

  /// The contents are lost.
  void resize(uint64_t Size);
  void swap(HostPages &Other) noexcept { std::swap(Bytes, Other.Bytes); }
  std::span<std::byte> bytes() const { return Bytes; }

  /// Counts among `all` a buffer that a driver has mapped, in place of `Old`.
  /// Either may be empty.
  static void replaceDriversPages(Span Old, Span New);

  /// Those of every instance, sorted.
  static std::vector<Span> all();

private:
  std::span<std::byte> Bytes;
};

} // namespace offloadcc::runtime

#endif
