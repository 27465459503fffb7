#ifndef OFFLOADCC_LIB_DRIVER_WRITEOUTPUT_H
#define OFFLOADCC_LIB_DRIVER_WRITEOUTPUT_H

#include "offloadcc/IR/Diagnostics.h"

namespace offloadcc {

/// Writes all of a file or nothing, and nothing after an error. The path "-" is
/// standard output.
bool writeOutput(llvm::StringRef Path, llvm::StringRef Bytes,
                 DiagnosticPrinter &Printer);

} // namespace offloadcc

#endif
