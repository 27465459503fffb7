#ifndef OFFLOADCC_RUNTIME_OPENCL_OPENCLDEVICE_H
#define OFFLOADCC_RUNTIME_OPENCL_OPENCLDEVICE_H

#include "device/Device.h"

#include <optional>

namespace offloadcc::runtime {

/// Those of `listOpenCLDevices`. Throws the reason if there is none.
std::vector<Device *> findOpenCLDevices(std::optional<unsigned> Platform,
                                        std::optional<unsigned> Index);

} // namespace offloadcc::runtime

#endif
