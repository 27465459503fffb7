#include "WriteOutput.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/ToolOutputFile.h"

using namespace llvm;

namespace offloadcc {

/// LLVM's own way to do this mangles each `%` in the path.
static std::error_code writeWhole(StringRef Path, StringRef Bytes) {
  bool InPlace =
      Path == "-" || (sys::fs::exists(Path) && !sys::fs::is_regular_file(Path));
  std::string Draft =
      InPlace
          ? Path.str()
          : formatv("{0}.{1}.tmp", Path, sys::Process::getProcessId()).str();
  std::error_code Fault;
  CleanupInstaller Cleanup(InPlace ? "-" : Draft);
  raw_fd_ostream Out(Draft, Fault);
  if (Fault)
    return Fault;
  (Out << Bytes).flush();
  Fault = Out.error();
  Out.clear_error();
  return Fault || InPlace ? Fault : sys::fs::rename(Draft, Path);
}

bool writeOutput(StringRef Path, StringRef Bytes, DiagnosticPrinter &Printer) {
  if (Printer.hadErrors())
    return false;
  if (std::error_code Fault = writeWhole(Path, Bytes))
    Printer.print({Diag::FileFault, {}, Path, Fault.message()});
  return !Printer.hadErrors();
}

} // namespace offloadcc
