// Which form of an image an OpenCL device runs.

#ifndef OFFLOADCC_RUNTIME_OPENCL_OPENCLCODE_H
#define OFFLOADCC_RUNTIME_OPENCL_OPENCLCODE_H

#include "device/Device.h"
#include "opencl/OpenCLApi.h"

namespace offloadcc::runtime {

struct OpenCLProgram : Program {
  cl_program Handle = nullptr;
};

/// Why no form of the image can suit the device, or the empty string.
std::string whyNoOpenCLCodeFor(const Image &Code, cl_device_id Id);

/// Takes the first that fits and that the driver accepts: its own binary, an
/// AMDHSA code object, SPIR-V, the source. The last two go through the cache.
OpenCLProgram buildOpenCLProgram(const Image &Code, cl_context Context,
                                 cl_device_id Id);

} // namespace offloadcc::runtime

#endif
