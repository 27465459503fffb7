#ifndef OFFLOADCC_LINK_LINKERINPUTS_H
#define OFFLOADCC_LINK_LINKERINPUTS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/MemoryBufferRef.h"
#include <string>
#include <vector>

namespace offloadcc {

/// What the command line of an ELF linker asks it to read.
struct LinkerInputs {
  struct File {
    std::string Path;
    /// The arguments that lead to it. In `-l m` they are two.
    size_t Argument, LastArgument;
    bool WholeArchive;
    /// The files of one `--start-group` or script share this number.
    size_t Group;
  };
  /// Objects, archives and shared libraries, in order. What cannot be found is
  /// left out, and to the linker to report.
  std::vector<File> Files;
  /// Where libraries are looked for, by the linker or when the program starts.
  std::vector<std::string> Folders;
  /// The symbols of `-u`.
  std::vector<std::string> Required;
  llvm::StringSet<> Wrapped;
  /// The output is an object again.
  bool Relocatable = false;
  /// It takes no shared library at all.
  bool Static = false;
  /// The linker takes members from archives that it has passed, as lld does.
  bool GoesBack = false;
};

LinkerInputs findLinkerInputs(llvm::ArrayRef<const char *> Arguments);

/// Visits a file, or each member if it is an archive. What cannot be read is
/// passed over, and left to the linker to report.
void forEachObject(llvm::StringRef Path,
                   llvm::function_ref<void(llvm::MemoryBufferRef)> Visit);

} // namespace offloadcc

#endif
