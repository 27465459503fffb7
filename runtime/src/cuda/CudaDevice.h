#ifndef OFFLOADCC_RUNTIME_CUDA_CUDADEVICE_H
#define OFFLOADCC_RUNTIME_CUDA_CUDADEVICE_H

#include "device/Device.h"

#include <optional>

namespace offloadcc::runtime::cuda {

/// The device with this ordinal, or else all, the best first. Each works in its
/// primary context. Throws the reason if there is none.
std::vector<Device *> findDevices(std::optional<unsigned> Index);

} // namespace offloadcc::runtime::cuda

#endif
