#ifndef OFFLOADCC_RUNTIME_OPENCL_OPENCLCHOICE_H
#define OFFLOADCC_RUNTIME_OPENCL_OPENCLCHOICE_H

#include "opencl/OpenCLApi.h"

#include <optional>

namespace offloadcc::runtime {

/// `Index` counts the devices of `Platform`, or else of all platforms. Without
/// it, this takes the first usable GPU, or else the first usable device. Throws
/// the reason if there is none.
cl_device_id chooseOpenCLDevice(std::optional<unsigned> Platform,
                                std::optional<unsigned> Index);

} // namespace offloadcc::runtime

#endif
