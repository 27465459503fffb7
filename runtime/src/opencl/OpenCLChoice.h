#ifndef OFFLOADCC_RUNTIME_OPENCL_OPENCLCHOICE_H
#define OFFLOADCC_RUNTIME_OPENCL_OPENCLCHOICE_H

#include "opencl/OpenCLApi.h"

#include <optional>
#include <vector>

namespace offloadcc::runtime {

/// The usable devices, GPUs first. With an `Index`, which counts the devices of
/// `Platform` or else of all platforms, only that one. Throws the reason if
/// there is none.
std::vector<cl_device_id> listOpenCLDevices(std::optional<unsigned> Platform,
                                            std::optional<unsigned> Index);

} // namespace offloadcc::runtime

#endif
