#ifndef OFFLOADCC_RUNTIME_PLUGIN_PLUGINQUEUE_H
#define OFFLOADCC_RUNTIME_PLUGIN_PLUGINQUEUE_H

#include "device/Device.h"
#include "offloadcc/device.h"

namespace offloadcc::runtime {

struct PluginProgram : Program {
  const offloadcc_kernel *Linked = nullptr;
  void *Compiled = nullptr;
};

/// Throws the failure that one of a device's functions returned, if any.
void checkPlugin(const offloadcc_device &Table, const char *Failure);

std::unique_ptr<Queue> createPluginQueue(const offloadcc_device &Table);

} // namespace offloadcc::runtime

#endif
