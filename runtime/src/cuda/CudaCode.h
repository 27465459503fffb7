#ifndef OFFLOADCC_RUNTIME_CUDA_CUDACODE_H
#define OFFLOADCC_RUNTIME_CUDA_CUDACODE_H

// Which form of an image a device runs. `Capability` is its compute capability,
// such as 90.

#include "cuda/CudaApi.h"
#include "device/Device.h"

#include <string>

namespace offloadcc::runtime::cuda {

struct CudaProgram : Program {
  Module Handle = nullptr;
};

/// Why no form of the image can suit the device, or the empty string.
std::string whyNoCodeFor(const Image &Code, int Capability);

/// Loads into the current context the first that fits and that the driver
/// accepts: an embedded cubin, embedded PTX, what NVRTC makes of the source.
/// NVRTC is loaded only for the last, which goes through the cache.
CudaProgram loadProgram(const Image &Code, int Capability);

} // namespace offloadcc::runtime::cuda

#endif
