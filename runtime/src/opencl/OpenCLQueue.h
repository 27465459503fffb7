#ifndef OFFLOADCC_RUNTIME_OPENCL_OPENCLQUEUE_H
#define OFFLOADCC_RUNTIME_OPENCL_OPENCLQUEUE_H

#include "Device.h"
#include "opencl/OpenCLApi.h"

namespace offloadcc::runtime {

/// What a `Program` of an OpenCL device points to.
struct OpenCLProgram {
  cl_program Handle;
  Image Description;
};

std::unique_ptr<Queue> createOpenCLQueue(cl_context Context, cl_device_id Id,
                                         bool IsGpu);

} // namespace offloadcc::runtime

#endif
