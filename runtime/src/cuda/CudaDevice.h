#ifndef OFFLOADCC_RUNTIME_CUDA_CUDADEVICE_H
#define OFFLOADCC_RUNTIME_CUDA_CUDADEVICE_H

#include "device/Device.h"

#include <optional>

namespace offloadcc::runtime::cuda {

/// Opens the device with this ordinal, or the first one, in its primary
/// context. Throws the reason if it cannot.
Device *openDevice(std::optional<unsigned> Index);

/// Why a device from `openDevice` cannot run an image, or the empty string.
std::string whyCannotRun(const Device &Opened, const Image &Code);

} // namespace offloadcc::runtime::cuda

#endif
