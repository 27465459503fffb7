#ifndef OFFLOADCC_RUNTIME_PLUGIN_PLUGINDEVICE_H
#define OFFLOADCC_RUNTIME_PLUGIN_PLUGINDEVICE_H

#include "device/Device.h"

#include <optional>

namespace offloadcc::runtime {

/// Opens the device that the program or one of its libraries has for a target,
/// or throws why it cannot. Without an index it goes by the local rank.
Device *openPluginDevice(std::string_view Target,
                         std::optional<unsigned> Index);

} // namespace offloadcc::runtime

#endif
