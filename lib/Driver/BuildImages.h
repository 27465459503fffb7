// The steps from the IR of entries to their images.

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

/// The module without those of its callees, from the index `First` on, with
/// which the target would refuse one of `Entries`. Each gets a warning.
std::shared_ptr<Module> admitCallees(std::shared_ptr<Module> M, size_t First,
                                     const llvm::StringSet<> &Entries,
                                     const Target &T,
                                     const TargetOptions &Options,
                                     DiagnosticPrinter &Printer);

/// Compiles entries that have passed `checkEntries` into as many images as the
/// options ask for. Entries that need different features of a device never
/// share one. `HostEntries` is the host's reading of them.
std::vector<Image> splitIntoImages(std::unique_ptr<Module> M,
                                   llvm::ArrayRef<Function *> HostEntries,
                                   const Target &T, const ImageOptions &Given,
                                   const TargetOptions &ForTargets,
                                   Report &Out);

/// Gives an image a compiled form for each architecture of its target.
void compileAhead(Image &I, const ImageOptions &Given,
                  const TargetOptions &ForTargets, DiagnosticPrinter &Printer);

llvm::Expected<CompiledForm> compileToSpirv(const Image &I);

/// Refuses code that needs AMD's device libraries, if Clang cannot find them.
llvm::Expected<CompiledForm>
compileToAmdhsa(const Image &I, const std::string &Architecture,
                llvm::ArrayRef<std::string> RocmFlags,
                const TargetOptions &ForTargets);

/// `Device` is written as in OFFLOADCC_TARGET.
llvm::Expected<CompiledForm> compileWithDriver(const Image &I,
                                               const std::string &Device);

} // namespace offloadcc

#endif
