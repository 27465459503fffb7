#ifndef OFFLOADCC_RUNTIME_OPENCL_OPENCLDEVICE_H
#define OFFLOADCC_RUNTIME_OPENCL_OPENCLDEVICE_H

#include "device/Device.h"

#include <optional>

namespace offloadcc::runtime {

/// Opens what `chooseOpenCLDevice` gives. Throws the reason if it cannot.
Device *openOpenCLDevice(std::optional<unsigned> Platform,
                         std::optional<unsigned> Index);

/// Why such a device cannot run an image, or the empty string.
std::string whyOpenCLCannotRun(const Device &Opened, const Image &Code);

} // namespace offloadcc::runtime

#endif
