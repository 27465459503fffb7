#ifndef OFFLOADCC_RUNTIME_CUDA_CUDADEVICE_H
#define OFFLOADCC_RUNTIME_CUDA_CUDADEVICE_H

#include "Device.h"

#include <optional>

namespace offloadcc::runtime::cuda {

/// Opens the device with this ordinal, or the first one, in its primary
/// context. Throws the reason if it cannot, or if NVRTC is missing.
Device *openDevice(std::optional<unsigned> Index);

} // namespace offloadcc::runtime::cuda

#endif
