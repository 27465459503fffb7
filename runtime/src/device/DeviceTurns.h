#ifndef OFFLOADCC_RUNTIME_DEVICE_DEVICETURNS_H
#define OFFLOADCC_RUNTIME_DEVICE_DEVICETURNS_H

#include "device/Device.h"

#include <mutex>

namespace offloadcc::runtime {

/// Keeps other threads off every device that is not thread-safe. It comes
/// before the turn at resident data.
inline std::unique_lock<std::mutex> takeTurn() {
  static std::mutex Lock;
  return std::unique_lock(Lock);
}

/// Does nothing if the device is thread-safe.
inline std::unique_lock<std::mutex> takeTurnAt(const Device &Where) {
  return Where.needsTurns() ? takeTurn() : std::unique_lock<std::mutex>();
}

} // namespace offloadcc::runtime

#endif
