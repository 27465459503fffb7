#include "offloadcc/IR/Diagnostics.h"
#include "llvm/Support/SourceMgr.h"

using namespace llvm;

namespace offloadcc {

const char *formatOf(Diag Id) {
  static const char *const Formats[] = {
#define DIAG(Name, Level, Format) Format,
#include "offloadcc/IR/Diagnostics.def"
  };
  return Formats[static_cast<unsigned>(Id)];
}

Severity severityOf(Diag Id) {
  static const Severity Levels[] = {
#define DIAG(Name, Level, Format) Severity::Level,
#include "offloadcc/IR/Diagnostics.def"
  };
  return Levels[static_cast<unsigned>(Id)];
}

static void show(const Diagnostic &D, Severity Level) {
  static constexpr SourceMgr::DiagKind Kinds[] = {
      SourceMgr::DK_Error, SourceMgr::DK_Warning, SourceMgr::DK_Remark,
      SourceMgr::DK_Note};
  SourceMgr::DiagKind Kind = Kinds[static_cast<unsigned>(Level)];
  SourceMgr Sources;
  // Only a fault is worth quoting: remarks come by the thousand.
  if ((Level == Severity::Error || Level == Severity::Warning) && D.Line != 0)
    if (auto Source = MemoryBuffer::getFile(D.File)) {
      unsigned Id = Sources.AddNewSourceBuffer(std::move(*Source), SMLoc());
      SMLoc At = Sources.FindLocForLineAndColumn(Id, D.Line, D.Column);
      if (At.isValid()) {
        Sources.PrintMessage(At, Kind, D.Text);
        return;
      }
    }
  std::string Where =
      D.Line != 0 ? Location{D.File, D.Line, D.Column}.str() : "offloadcc";
  SMDiagnostic(Where, Kind, D.Text).print(nullptr, errs());
}

void DiagnosticPrinter::print(const Diagnostic &D) {
  Severity Level = D.Level;
  if ((Level == Severity::Remark && !ShowRemarks) ||
      (Level == Severity::Warning && !ShowWarnings))
    return;
  if (Level == Severity::Warning && WarningsAreErrors)
    Level = Severity::Error;
  HadErrors |= Level == Severity::Error;
  if (!Seen.insert(Location{D.File, D.Line, D.Column}.str() + D.Text).second)
    return;
  show(D, Level);
  for (const Diagnostic &Note : D.Notes)
    show(Note, Severity::Note);
}

void DiagnosticPrinter::print(const Diagnostics &List) {
  for (const Diagnostic &D : List)
    print(D);
}

} // namespace offloadcc
