// All that a plugin includes.

#ifndef OFFLOADCC_TARGET_PLUGIN_H
#define OFFLOADCC_TARGET_PLUGIN_H

#include "offloadcc/IR/Walk.h"
#include "offloadcc/Target/GpuPipeline.h"
#include "offloadcc/Target/Target.h"

namespace offloadcc {

/// The version of all the installed headers. It is also in the name of the
/// symbol below, where the compiler reads it without loading the plugin.
constexpr unsigned PluginInterfaceVersion = 1;

/// Tells apart the headers of builds between two releases, which have one
/// version.
constexpr uint64_t pluginLayout() {
  uint64_t Sum = 0;
  for (uint64_t Part : {sizeof(Type),
                        sizeof(Variable),
                        sizeof(Global),
                        sizeof(Expr),
                        sizeof(Stmt),
                        sizeof(Function),
                        sizeof(Module),
                        sizeof(Builder),
                        sizeof(Report),
                        sizeof(Dialect),
                        sizeof(Abilities),
                        sizeof(TargetOptions),
                        sizeof(TargetCode),
                        sizeof(Target),
                        sizeof(Needs),
                        sizeof(Property),
                        sizeof(MapToDispatch),
                        sizeof(Redundancy),
                        sizeof(CompanionSource),
                        static_cast<size_t>(Op::TypeName),
                        static_cast<size_t>(Stmt::Free)})
    Sum = (Sum * 1009) + Part;
  return Sum;
}

struct PluginEntry {
  uint64_t Layout;
  void (*Register)(TargetRegistry &);
};

} // namespace offloadcc

/// Starts the function in which a plugin adds its targets.
#define OFFLOADCC_PLUGIN(Registry)                                             \
  static void registerTargets(offloadcc::TargetRegistry &);                    \
  extern "C" __attribute__((visibility("default")))                            \
  const offloadcc::PluginEntry offloadcc_plugin_1 = {                          \
      offloadcc::pluginLayout(), registerTargets};                             \
  static void registerTargets(offloadcc::TargetRegistry &(Registry))

#endif
