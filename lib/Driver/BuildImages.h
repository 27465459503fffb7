#ifndef OFFLOADCC_LIB_DRIVER_BUILDIMAGES_H
#define OFFLOADCC_LIB_DRIVER_BUILDIMAGES_H

#include "Options.h"
#include "offloadcc/Frontend/Frontend.h"
#include "offloadcc/Link/Images.h"

namespace offloadcc {

/// Compiles a file's entries for each target. One that a default target cannot
/// take is dropped there with a warning, as long as another target takes it.
std::vector<Image> buildImages(const TranslationUnit &Unit,
                               const Options &Given,
                               const TargetOptions &ForTargets,
                               DiagnosticPrinter &Printer);

/// The warning that a target goes without `What`, in place of an error.
Diagnostic targetDropped(const Target &T, llvm::StringRef What,
                         Diagnostic Cause);

} // namespace offloadcc

#endif
