#ifndef OFFLOADCC_RUNTIME_OPENCL_OPENCLQUEUE_H
#define OFFLOADCC_RUNTIME_OPENCL_OPENCLQUEUE_H

#include "device/Device.h"
#include "opencl/OpenCLCode.h"

namespace offloadcc::runtime {

std::unique_ptr<Queue> createOpenCLQueue(const Device &Owner,
                                         cl_context Context, cl_device_id Id);

} // namespace offloadcc::runtime

#endif
