#ifndef OFFLOADCC_RUNTIME_CUDA_CUDACOMPILER_H
#define OFFLOADCC_RUNTIME_CUDA_CUDACOMPILER_H

#include "Image.h"

#include <string>

namespace offloadcc::runtime::cuda {

/// Compiles CUDA source with NVRTC for a compute capability, such as 90. The
/// result is a cubin, or PTX if the device is newer than NVRTC.
std::string compileSource(const Image &Code, int Capability);

} // namespace offloadcc::runtime::cuda

#endif
