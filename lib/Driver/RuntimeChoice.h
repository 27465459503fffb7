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

/// The linker's arguments, with the runtime for the CPU in place of the full
/// one if its inputs, which must exist by now, are built only for the CPU.
llvm::opt::ArgStringList chooseRuntime(llvm::opt::ArgStringList Arguments,
                                       const Options &Given);

} // namespace offloadcc

#endif
