#ifndef OFFLOADCC_RUNTIME_DEVICE_TARGETREQUEST_H
#define OFFLOADCC_RUNTIME_DEVICE_TARGETREQUEST_H

#include <optional>
#include <string>

namespace offloadcc::runtime {

/// The parts of OFFLOADCC_TARGET. The name is empty if it is not set.
struct TargetRequest {
  std::string Target;
  std::optional<unsigned> Index;
  std::optional<unsigned> Platform;
};

/// Throws if the variable makes no sense.
const TargetRequest &request();

} // namespace offloadcc::runtime

#endif
