#ifndef OFFLOADCC_LIB_DRIVER_LINKJOB_H
#define OFFLOADCC_LIB_DRIVER_LINKJOB_H

#include "Options.h"
#include "Toolchain.h"
#include "llvm/Option/Option.h"
#include "llvm/Support/StringSaver.h"

namespace offloadcc {

/// Builds the device code that the inputs of a link have left to it, and adds
/// that to the linker's arguments. Returns false after an error.
bool linkDeviceCode(llvm::opt::ArgStringList &Arguments, const Options &Given,
                    const Toolchain &Tools, llvm::StringRef LinkerPath,
                    llvm::StringSaver &Saver, DiagnosticPrinter &Printer);

} // namespace offloadcc

#endif
