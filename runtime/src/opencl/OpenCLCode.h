// Which form of an image an OpenCL device runs.

#ifndef OFFLOADCC_RUNTIME_OPENCL_OPENCLCODE_H
#define OFFLOADCC_RUNTIME_OPENCL_OPENCLCODE_H

#include "image/Image.h"
#include "opencl/OpenCLApi.h"

namespace offloadcc::runtime {

/// What a `Program` of an OpenCL device points to.
struct OpenCLProgram {
  cl_program Handle;
  Image Description;
  /// The format that it was made from, or "cache".
  std::string_view Origin;
};

/// Why no form of the image can suit the device, or the empty string.
std::string whyNoOpenCLCodeFor(const Image &Code, cl_device_id Id);

/// Takes the first that fits and that the driver accepts: its own binary, an
/// AMDHSA code object, SPIR-V, the source. The last two go through the cache.
OpenCLProgram buildOpenCLProgram(const Image &Code, cl_context Context,
                                 cl_device_id Id);

} // namespace offloadcc::runtime

#endif
