#ifndef OFFLOADCC_LIB_DRIVER_RUNJOBS_H
#define OFFLOADCC_LIB_DRIVER_RUNJOBS_H

#include "Options.h"
#include "Toolchain.h"

namespace clang::driver {
class Compilation;
} // namespace clang::driver

namespace offloadcc {

/// The jobs that read C or C++ run here, and the others, such as the link, as
/// Clang planned them. Returns false after an error. A job that fails or does
/// not run leaves none of its outputs, not even those of an earlier command.
bool runJobs(clang::driver::Compilation &Plan, const Options &Given,
             const Toolchain &Tools, DiagnosticPrinter &Printer);

} // namespace offloadcc

#endif
