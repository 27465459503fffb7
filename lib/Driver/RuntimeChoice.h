// The runtime comes in two libraries. The full one records every allocation,
// which only code for a device with its own memory has any use for.

#ifndef OFFLOADCC_LIB_DRIVER_RUNTIMECHOICE_H
#define OFFLOADCC_LIB_DRIVER_RUNTIMECHOICE_H

#include "Options.h"
#include "offloadcc/Link/LinkerInputs.h"
#include "llvm/Option/Option.h"

namespace offloadcc {

constexpr llvm::StringLiteral FullRuntime = "-loffloadcc",
                              CpuRuntime = "-loffloadcc-cpu";

bool namesOnlyCpus(const Options &Given);

/// Which of the languages' libraries our flags are to bring.
struct StandardLibraries {
  bool Cxx = true, Math = true, StaticCxx = false;
};

/// The flags that link our objects.
std::vector<std::string> linkFlags(llvm::StringRef Runtime,
                                   StandardLibraries With = {});

/// Takes the linker's arguments and the inputs that they name. If those are
/// built only for the CPU, its runtime takes the place of the full one. If they
/// have nothing to do with offloading, they get none.
void chooseRuntime(llvm::opt::ArgStringList &Arguments,
                   const LinkerInputs &Inputs, const Options &Given,
                   DiagnosticPrinter &Printer);

} // namespace offloadcc

#endif
