// All that a plugin includes.

#ifndef OFFLOADCC_TARGET_PLUGIN_H
#define OFFLOADCC_TARGET_PLUGIN_H

#include "offloadcc/IR/Walk.h"
#include "offloadcc/Target/GpuPipeline.h"
#include "offloadcc/Target/Target.h"

namespace offloadcc {

/// The version of all the installed headers. It is also in the name of the
/// symbol below, where the compiler reads it without loading the plugin.
constexpr unsigned PluginInterfaceVersion = 2;

} // namespace offloadcc

/// Starts the function in which a plugin adds its targets.
#define OFFLOADCC_PLUGIN(Registry)                                             \
  extern "C" __attribute__((visibility("default"))) void offloadcc_plugin_2(   \
      offloadcc::TargetRegistry &(Registry))

#endif
