// A command that fails, crashes or is terminated leaves no part of an output,
// and no output of an earlier command.

#ifndef OFFLOADCC_SYSTEM_OUTPUTFILES_H
#define OFFLOADCC_SYSTEM_OUTPUTFILES_H

#include "offloadcc/IR/Diagnostics.h"
#include "llvm/Support/ToolOutputFile.h"
#include <list>

namespace offloadcc {

/// Writes all of a file or nothing. The path "-" is
/// standard output. A device or a pipe is written to, and never replaced.
std::error_code writeFile(llvm::StringRef Path, llvm::StringRef Bytes);

/// The same, but it reports a failure, and writes nothing after an error.
bool writeOutput(llvm::StringRef Path, llvm::StringRef Bytes,
                 DiagnosticPrinter &Printer);

/// Whether writing the one would destroy the other.
bool overwrites(llvm::StringRef Output, llvm::StringRef Input);

/// Files that are removed with this object or by a signal, unless kept.
class PendingFiles {
public:
  /// What `writeOutput` would not replace is not removed either.
  void add(llvm::StringRef Path);
  void keep();

private:
  std::list<llvm::CleanupInstaller> Files;
};

} // namespace offloadcc

#endif
