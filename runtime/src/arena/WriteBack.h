#ifndef OFFLOADCC_RUNTIME_ARENA_WRITEBACK_H
#define OFFLOADCC_RUNTIME_ARENA_WRITEBACK_H

#include <cstddef>

namespace offloadcc::runtime {

/// Stores into `Host` each byte of `After` that differs from `Before`, and
/// touches no other: those may be read-only, or in use by another thread.
void storeChangedBytes(const std::byte *Before, const std::byte *After,
                       size_t Size, std::byte *Host);

} // namespace offloadcc::runtime

#endif
