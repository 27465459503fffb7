#ifndef OFFLOADCC_RUNTIME_OPENCL_OPENCLDEVICE_H
#define OFFLOADCC_RUNTIME_OPENCL_OPENCLDEVICE_H

#include "Device.h"

#include <optional>

namespace offloadcc::runtime {

/// `Index` counts the devices of all platforms, in the loader's order. Without
/// one it opens the first GPU, or else the first device. Throws the reason if
/// it cannot.
Device *openOpenCLDevice(std::optional<unsigned> Index);

} // namespace offloadcc::runtime

#endif
