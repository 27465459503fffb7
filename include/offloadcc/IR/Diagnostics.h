#ifndef OFFLOADCC_IR_DIAGNOSTICS_H
#define OFFLOADCC_IR_DIAGNOSTICS_H

#include "offloadcc/IR/Location.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FormatVariadic.h"
#include <vector>

namespace offloadcc {

enum class Severity : uint8_t { Error, Warning, Remark, Note };

enum class Diag : uint8_t {
#define DIAG(Name, Level, Format) Name,
#include "offloadcc/IR/Diagnostics.def"
};

const char *formatOf(Diag Id);
Severity severityOf(Diag Id);

template <typename... Ts> std::string message(Diag Id, const Ts &...Arguments) {
  return llvm::formatv(formatOf(Id), Arguments...);
}

struct Diagnostic {
  template <typename... Ts>
  Diagnostic(Diag Id, Location Loc, const Ts &...Arguments)
      : Id(Id), Level(severityOf(Id)), File(Loc.File), Line(Loc.Line),
        Column(Loc.Column), Text(message(Id, Arguments...)) {}

  template <typename... Ts>
  Diagnostic &note(Diag Id, Location Loc, const Ts &...Arguments) {
    Notes.emplace_back(Id, Loc, Arguments...);
    return *this;
  }

  Diag Id;
  Severity Level;
  std::string File;
  unsigned Line, Column;
  std::string Text;
  std::vector<Diagnostic> Notes;
};

using Diagnostics = std::vector<Diagnostic>;

/// Prints to standard error as Clang does. Each target finds the same faults
/// anew, so a repeated diagnostic is left out.
class DiagnosticPrinter {
public:
  void print(const Diagnostic &D);
  void print(const Diagnostics &List);
  bool hadErrors() const { return HadErrors; }

  bool ShowRemarks = false;
  bool ShowWarnings = true;
  bool WarningsAreErrors = false;

private:
  llvm::StringSet<> Seen;
  bool HadErrors = false;
};

} // namespace offloadcc

#endif
