#ifndef OFFLOADCC_LIB_DRIVER_OPTIONS_H
#define OFFLOADCC_LIB_DRIVER_OPTIONS_H

#include "ImageOptions.h"
#include "llvm/Option/OptTable.h"

namespace offloadcc {

/// The options of Options.td.
enum OptionId : uint8_t {
  OPT_INVALID,
#define OPTION(...) LLVM_MAKE_OPT_ID(__VA_ARGS__),
#include "Options.inc"
#undef OPTION
};

/// Our own options. Clang's driver reads all the others.
struct Options {
  /// The option that asks for something other than a build, and its name.
  OptionId Action = OPT_INVALID;
  std::string ActionOption;
  std::vector<const Target *> Targets;
  /// Then a target that cannot take the code is an error, and is not dropped.
  bool TargetsAreNamed = false;
  ImageOptions Images;
  std::vector<std::string> SimdMacros;
  bool TrustsMaps = false;
  /// Existing parallel code is offloaded.
  bool Parallel = false;
  bool ExactMath = false;
  /// Every target reads the file as `cpu_serial` does.
  bool SerialContext = false;
  std::optional<uint64_t> ConstantLimit;
  bool SaveTemps = false;
  std::vector<std::string> ForClang;
  /// Our own options, as the link step is to read them again.
  std::vector<std::string> ForLink;

  bool emitsText() const {
    return llvm::is_contained({OPT_emit_source, OPT_emit_host, OPT_emit_ir},
                              Action);
  }
};

/// Also loads plugins and sets the printer up. Errors are left in it.
/// `StoredIn` names the object that the arguments come from, if one does.
Options parseOptions(llvm::ArrayRef<const char *> Arguments,
                     TargetRegistry &Registry, DiagnosticPrinter &Printer,
                     llvm::StringRef StoredIn = "");

void printHelp(llvm::raw_ostream &Out, const TargetRegistry &Registry);

} // namespace offloadcc

#endif
