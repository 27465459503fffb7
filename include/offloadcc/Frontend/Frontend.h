#ifndef OFFLOADCC_FRONTEND_FRONTEND_H
#define OFFLOADCC_FRONTEND_FRONTEND_H

#include "offloadcc/IR/Diagnostics.h"
#include "offloadcc/IR/IR.h"
#include "llvm/ADT/SmallString.h"
#include <functional>
#include <memory>

namespace clang {
class CompilerInvocation;
} // namespace clang

namespace offloadcc {

/// The name of the context that the host is read in.
constexpr llvm::StringLiteral HostContext = "cpu_serial";

struct TranslationUnit;

/// What the host's object is to hold for the link step.
struct ForLinking {
  std::string Section;
  std::string Bytes;
  /// Symbols to define, which are there only to be found.
  std::vector<std::string> Markers;
  /// The symbols of entries that the host is to call by another name.
  std::vector<std::pair<std::string, std::string>> Renamed;
};

struct FrontendOptions {
  /// The header that is read before the file.
  std::string Prelude;
  /// The contexts for which device code is wanted.
  std::vector<std::string> Contexts;
  /// Those of them that may call code which only the host compiles.
  std::vector<std::string> CpuContexts;
  std::vector<std::string> SimdMacros;
  /// The author vouches for every map, and every loop of those macros.
  bool TrustsMaps = false;
  /// The host's OpenMP constructs become optional entries.
  bool TakesOpenMP = false;
  /// Only find out what the host uses, and make no object.
  bool SkipObject = false;
  /// The output is source for a CPU, and no host object goes with it.
  bool EmitsCpuSource = false;
  /// Each of the contexts gets the host's reading.
  bool OnlyHostContext = false;
  /// If set, all that other files may call is lowered too. It is called when
  /// the unit lacks only the host's output, and may take entries out of it.
  std::function<ForLinking(TranslationUnit &)> PrepareLinking;
};

/// The device code of a file, as one context reads it.
struct DeviceCode {
  /// Its roots are the entries that the host reaches. Contexts that read the
  /// file alike share one module. It is null if the file does not parse.
  std::shared_ptr<Module> IR;
  Diagnostics ParseErrors;
  /// Its roots are the functions that other files can call, and its callees
  /// those that their indirect calls may lead to.
  std::shared_ptr<Module> Library;
};

struct TranslationUnit {
  /// The host's code, in which each entry is a call of its glue function. If
  /// there are entries, it is an object if the job asks for one, and otherwise
  /// bitcode.
  llvm::SmallString<0> HostOutput;
  /// The host's own reading of the entries. Null if there are none.
  std::shared_ptr<Module> HostIR;
  llvm::StringMap<DeviceCode> Contexts;
  /// The library as the host reads it.
  std::shared_ptr<Module> HostLibrary;
  /// Contexts that the file was not read in might have another library.
  bool DependsOnContext = false;
  /// The symbols of IR globals and functions that the host's object defines.
  llvm::StringSet<> HostSymbols;
};

/// Runs one job of Clang's frontend on a file that may use the dialects. Jobs
/// that make no code, such as preprocessing, write their own output. Returns
/// nothing after printing an error.
std::optional<TranslationUnit>
runFrontend(const clang::CompilerInvocation &Invocation,
            const FrontendOptions &Options, DiagnosticPrinter &Printer);

} // namespace offloadcc

#endif
