#ifndef OFFLOADCC_LIB_DRIVER_COMPILEJOB_H
#define OFFLOADCC_LIB_DRIVER_COMPILEJOB_H

#include "Options.h"
#include "Toolchain.h"

namespace clang {
class CompilerInvocation;
} // namespace clang

namespace offloadcc {

/// Takes one C or C++ file through every step that the options ask for. Returns
/// false after an error, and then has written no output.
bool compileFile(const clang::CompilerInvocation &Invocation,
                 const Options &Given, const Toolchain &Tools,
                 DiagnosticPrinter &Printer);

} // namespace offloadcc

#endif
