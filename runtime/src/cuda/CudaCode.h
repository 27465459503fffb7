#ifndef OFFLOADCC_RUNTIME_CUDA_CUDACODE_H
#define OFFLOADCC_RUNTIME_CUDA_CUDACODE_H

// Which form of an image a device runs. `Capability` is its compute capability,
// such as 90.

#include "image/Image.h"

#include <string>

namespace offloadcc::runtime::cuda {

/// Why `codeFor` can have nothing to give, or the empty string.
std::string whyNoCodeFor(const Image &Code, int Capability);

struct Binary {
  std::string Bytes;
  /// The format that it was made from, or "cache".
  std::string_view Origin;
};

/// An embedded cubin that fits, or else embedded PTX, or else what NVRTC makes
/// of the source. NVRTC is loaded only in the last case. `Afresh` replaces what
/// the cache has.
Binary codeFor(const Image &Code, int Capability, bool Afresh);

} // namespace offloadcc::runtime::cuda

#endif
