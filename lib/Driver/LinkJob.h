#ifndef OFFLOADCC_LIB_DRIVER_LINKJOB_H
#define OFFLOADCC_LIB_DRIVER_LINKJOB_H

#include "Options.h"
#include "Toolchain.h"
#include "offloadcc/Link/LinkerInputs.h"
#include "llvm/Option/Option.h"
#include "llvm/Support/StringSaver.h"

namespace offloadcc {

/// Builds the device code that the inputs of a link have left to it, and adds
/// that to the linker's arguments. Returns the inputs that those then name, or
/// nothing after an error.
std::optional<LinkerInputs>
linkDeviceCode(llvm::opt::ArgStringList &Arguments, const Options &Given,
               const Toolchain &Tools, llvm::StringRef LinkerPath,
               llvm::StringSaver &Saver, DiagnosticPrinter &Printer);

} // namespace offloadcc

#endif
