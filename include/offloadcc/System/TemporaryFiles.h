// All temporary files lie in one folder, also those of the programs that we
// start. These may outlive us, and can make no file in a folder that is gone.

#ifndef OFFLOADCC_SYSTEM_TEMPORARYFILES_H
#define OFFLOADCC_SYSTEM_TEMPORARYFILES_H

#include "offloadcc/IR/Diagnostics.h"
#include "llvm/Support/Error.h"

namespace offloadcc {

/// Makes it in TMPDIR, which then names it. A failure shows only when a file is
/// wanted.
void makeTemporaryFolder();
/// A signal's handler may call this.
void removeTemporaryFolder();

/// Makes an empty file. The extension has its dot.
llvm::Expected<std::string> makeTemporaryFile(llvm::StringRef Extension);
/// The same, but it reports a failure, and then gives no name.
std::string temporaryFile(llvm::StringRef Extension,
                          DiagnosticPrinter &Printer);

} // namespace offloadcc

#endif
