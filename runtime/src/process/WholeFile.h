#ifndef OFFLOADCC_RUNTIME_PROCESS_WHOLEFILE_H
#define OFFLOADCC_RUNTIME_PROCESS_WHOLEFILE_H

#include <cstdint>
#include <string>
#include <string_view>
#include <sys/types.h>

namespace offloadcc::runtime {

/// These return zero or an `errno`. Past the limit on a file's size that is
/// EFBIG, where writing would raise a signal.
int writeAt(int Descriptor, uint64_t Offset, std::string_view Bytes);

/// Writes all of a file or nothing, through a draft whose name starts with the
/// file's own.
int writeWholeFile(const std::string &Path, std::string_view Bytes,
                   mode_t Mode = 0644);

} // namespace offloadcc::runtime

#endif
