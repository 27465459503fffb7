// The stack that recursive code has on OpenCL; see device/stack.h.

#ifndef OFFLOADCC_RUNTIME_OPENCL_OPENCLSTACK_H
#define OFFLOADCC_RUNTIME_OPENCL_OPENCLSTACK_H

#include "image/Image.h"
#include "opencl/OpenCLApi.h"

namespace offloadcc::runtime {

/// The bytes for each work-item of source that is compiled for this device.
uint64_t stackBytes(cl_device_id Id);

/// Whether the user has chosen a size, which compiled forms do not have.
bool needsChosenStack(const Image &Code);

} // namespace offloadcc::runtime

#endif
