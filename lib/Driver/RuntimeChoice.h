// The runtime comes in two libraries. The full one records every allocation,
// which only code for a device with its own memory has any use for.

#ifndef OFFLOADCC_LIB_DRIVER_RUNTIMECHOICE_H
#define OFFLOADCC_LIB_DRIVER_RUNTIMECHOICE_H

#include "Options.h"
#include "llvm/Option/Option.h"

namespace offloadcc {

constexpr llvm::StringLiteral FullRuntime = "-loffloadcc",
                              CpuRuntime = "-loffloadcc-cpu";

bool namesOnlyCpus(const Options &Given);

/// Which of the languages' libraries our flags are to bring.
struct StandardLibraries {
  bool Cxx = true, Math = true, StaticCxx = false;
};

/// The flags that link our objects. The runtime lies in the folder `Libraries`.
std::vector<std::string> linkFlags(const std::string &Libraries,
                                   llvm::StringRef Runtime,
                                   StandardLibraries With = {});

/// Takes the linker's arguments, whose inputs must exist by now. If those are
/// built only for the CPU, its runtime takes the place of the full one. If they
/// have nothing to do with offloading, they get none.
llvm::opt::ArgStringList chooseRuntime(llvm::opt::ArgStringList Arguments,
                                       const std::string &Libraries,
                                       const Options &Given);

} // namespace offloadcc

#endif
