// A command that fails, crashes or is terminated leaves no part of an output,
// no output of an earlier command, and no temporary file.

#ifndef OFFLOADCC_SYSTEM_OUTPUTFILES_H
#define OFFLOADCC_SYSTEM_OUTPUTFILES_H

#include "offloadcc/IR/Diagnostics.h"
#include "llvm/Support/ToolOutputFile.h"
#include <list>

namespace offloadcc {

/// Writes all of a file or nothing, and nothing after an error. The path "-" is
/// standard output. A device or a pipe is written to, and never replaced.
bool writeOutput(llvm::StringRef Path, llvm::StringRef Bytes,
                 DiagnosticPrinter &Printer);

/// Whether writing the one would destroy the other.
bool overwrites(llvm::StringRef Output, llvm::StringRef Input);

/// Files that are removed with this object or by a signal, unless kept.
class PendingFiles {
public:
  /// What `writeOutput` would not replace is not removed either.
  void add(llvm::StringRef Path);
  /// Makes an empty one in the folder for temporary files. The extension has
  /// its dot.
  std::string addTemporary(llvm::StringRef Extension,
                           DiagnosticPrinter &Printer);
  void keep();

private:
  std::list<llvm::CleanupInstaller> Files;
};

} // namespace offloadcc

#endif
