// From IR to an object: the step that compiling and linking share.

#ifndef OFFLOADCC_LIB_DRIVER_BUILDOBJECT_H
#define OFFLOADCC_LIB_DRIVER_BUILDOBJECT_H

#include "Options.h"
#include "Toolchain.h"
#include "offloadcc/Frontend/Frontend.h"

namespace offloadcc {

/// Any but an object needs the host's code as bitcode.
enum class OutputForm : uint8_t { Object, Assembly, Bitcode, LLVMText };

TargetOptions targetOptions(const Options &Given, const Toolchain &Tools);

/// Compiles a unit's entries for each target, and joins them with the glue, and
/// with the host's code if the unit has any. Files that `--save-temps` keeps
/// start with `Stem`. `MoreGlue` is C that starts the glue. Returns false after
/// an error, and then has written no output.
bool buildObject(const TranslationUnit &Unit, llvm::StringRef Stem,
                 llvm::StringRef Output, const Options &Given,
                 const Toolchain &Tools, DiagnosticPrinter &Printer,
                 llvm::StringRef MoreGlue = "",
                 OutputForm Form = OutputForm::Object);

} // namespace offloadcc

#endif
