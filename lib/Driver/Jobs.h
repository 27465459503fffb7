// The steps from a command line to its outputs, from the outermost inwards.

#ifndef OFFLOADCC_LIB_DRIVER_JOBS_H
#define OFFLOADCC_LIB_DRIVER_JOBS_H

#include "Options.h"
#include "Toolchain.h"
#include "offloadcc/Link/LinkerInputs.h"
#include "llvm/Option/Option.h"
#include "llvm/Support/StringSaver.h"

namespace clang {
class CompilerInvocation;
namespace driver {
class Compilation;
} // namespace driver
} // namespace clang

namespace offloadcc {

/// Has Clang's driver turn its share of the arguments into jobs, and runs
/// those. Returns false after an error.
bool planAndRunJobs(const Options &Given, bool IsCxx,
                    DiagnosticPrinter &Printer);

/// The jobs that read C or C++ run here, and the others, such as the link, as
/// Clang planned them. Returns false after an error. A job that fails or does
/// not run leaves none of its outputs, not even those of an earlier command.
bool runJobs(clang::driver::Compilation &Plan, const Options &Given,
             const Toolchain &Tools, DiagnosticPrinter &Printer);

/// Takes one C or C++ file through every step that the options ask for. Returns
/// false after an error, and then has written no output.
bool compileFile(const clang::CompilerInvocation &Invocation,
                 const Options &Given, const Toolchain &Tools,
                 DiagnosticPrinter &Printer);

/// Builds the device code that the inputs of a link have left to it, and adds
/// that to the linker's arguments. Returns the inputs that those then name, or
/// nothing after an error.
std::optional<LinkerInputs>
linkDeviceCode(llvm::opt::ArgStringList &Arguments, const Options &Given,
               const Toolchain &Tools, llvm::StringRef LinkerPath,
               llvm::StringSaver &Saver, DiagnosticPrinter &Printer);

} // namespace offloadcc

#endif
