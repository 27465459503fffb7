#ifndef OFFLOADCC_RUNTIME_IMAGE_CHECKSUM_H
#define OFFLOADCC_RUNTIME_IMAGE_CHECKSUM_H

#include <cstdint>
#include <string_view>

namespace offloadcc::runtime {

/// The CRC-32 of zlib. `Before` is that of the bytes that come first.
uint32_t checksum(std::string_view Bytes, uint32_t Before = 0);

} // namespace offloadcc::runtime

#endif
