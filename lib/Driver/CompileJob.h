#ifndef OFFLOADCC_LIB_DRIVER_COMPILEJOB_H
#define OFFLOADCC_LIB_DRIVER_COMPILEJOB_H

#include "Options.h"

namespace clang {
class CompilerInvocation;
} // namespace clang

namespace offloadcc {

/// What all the files of one command share.
struct Toolchain {
  std::string Clang;
  /// The folder of the runtime's headers.
  std::string Headers;
  /// Those of the user's flags that generated C is compiled with too.
  std::vector<std::string> CodeFlags;
  /// What the user gave to `-o`.
  std::string Output;
  /// Makes a file that is removed when the command ends.
  std::function<std::string(llvm::StringRef Extension)> MakeTemporary;
};

/// Takes one C or C++ file through every step that the options ask for. Returns
/// false after an error, and then has written no output.
bool compileFile(const clang::CompilerInvocation &Invocation,
                 const Options &Given, const Toolchain &Tools,
                 DiagnosticPrinter &Printer);

} // namespace offloadcc

#endif
