#ifndef OFFLOADCC_LIB_DRIVER_OPTIONS_H
#define OFFLOADCC_LIB_DRIVER_OPTIONS_H

#include "ImageOptions.h"

namespace offloadcc {

/// Our own options. Clang's driver reads all the others.
struct Options {
  enum Action : uint8_t {
    Build,
    EmitSource,
    EmitHost,
    EmitIR,
    ListImages,
    PrintLibs,
    Help,
    Version
  };
  Action Act = Build;
  /// The option that chose the action.
  std::string ActionOption;
  std::vector<const Target *> Targets;
  /// Then a target that cannot take the code is an error, and is not dropped.
  bool TargetsAreNamed = false;
  ImageOptions Images;
  std::vector<std::string> SimdMacros;
  bool ExactMath = false;
  /// Every target reads the file as `cpu_serial` does.
  bool SerialContext = false;
  std::optional<uint64_t> ConstantLimit;
  bool SaveTemps = false;
  std::vector<const char *> ForClang;

  bool emitsText() const {
    return Act == EmitSource || Act == EmitHost || Act == EmitIR;
  }
};

/// Also sets the printer up. Errors are left in it.
Options parseOptions(llvm::ArrayRef<const char *> Arguments,
                     const TargetRegistry &Registry,
                     DiagnosticPrinter &Printer);

void printHelp(llvm::raw_ostream &Out, const TargetRegistry &Registry);

} // namespace offloadcc

#endif
