// The libraries that a link gets from us. The runtime comes in two. The full
// one records every allocation, which is of use only to code for a device with
// its own memory, and to a map that asks whether two pointers are apart.

#ifndef OFFLOADCC_LIB_DRIVER_RUNTIMECHOICE_H
#define OFFLOADCC_LIB_DRIVER_RUNTIMECHOICE_H

#include "Options.h"
#include "offloadcc/Link/LinkerInputs.h"

namespace offloadcc {

/// The flags with which another compiler links our objects.
std::vector<std::string> linkFlags(const Options &Given);

/// Where libraries go among a linker's arguments, so that they follow the
/// user's inputs and come before the C library.
size_t beforeCLibrary(llvm::ArrayRef<const char *> Arguments);

/// The paths of what the shared libraries of a link bring with them, at any
/// depth. That of a library which cannot be found is empty.
std::vector<std::string> findSharedDependencies(const LinkerInputs &Inputs);

/// Takes the linker's arguments and the inputs that they name. Returns them
/// with the runtime that the inputs' symbols ask for, if any, and so that one
/// OpenMP runtime serves the whole program.
std::vector<std::string> withRuntimes(llvm::ArrayRef<const char *> Arguments,
                                      const LinkerInputs &Inputs,
                                      const Options &Given,
                                      DiagnosticPrinter &Printer);

} // namespace offloadcc

#endif
