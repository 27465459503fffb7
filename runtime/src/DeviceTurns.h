#ifndef OFFLOADCC_RUNTIME_DEVICETURNS_H
#define OFFLOADCC_RUNTIME_DEVICETURNS_H

#include "Device.h"

#include <mutex>

namespace offloadcc::runtime {

/// Keeps other threads off a device that is not thread-safe, and otherwise does
/// nothing.
inline std::unique_lock<std::mutex> takeTurnAt(const Device &Where) {
  static std::mutex Lock;
  return Where.needsTurns() ? std::unique_lock(Lock)
                            : std::unique_lock<std::mutex>();
}

} // namespace offloadcc::runtime

#endif
