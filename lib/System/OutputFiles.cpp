#include "offloadcc/System/OutputFiles.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"

using namespace llvm;

namespace offloadcc {

/// A link such as /dev/stdout is one even where it leads to a regular file.
static bool isStream(StringRef Path) {
  return Path == "-" ||
         (sys::fs::exists(Path) && !sys::fs::is_regular_file(Path)) ||
         (sys::fs::is_symlink_file(Path) &&
          (sys::fs::equivalent(Path, "/proc/self/fd/1") ||
           sys::fs::equivalent(Path, "/proc/self/fd/2")));
}

static std::error_code writeInPlace(StringRef Path, StringRef Bytes) {
  std::error_code Fault;
  raw_fd_ostream Out(Path, Fault);
  if (Fault)
    return Fault;
  (Out << Bytes).flush();
  // A network's file system may report a full disk only now.
  if (Path != "-")
    Out.close();
  Fault = Out.error();
  Out.clear_error();
  return Fault;
}

/// LLVM's own way to do this mangles each `%` in the path, and replaces
/// devices.
std::error_code writeFile(StringRef Path, StringRef Bytes) {
  if (isStream(Path))
    return writeInPlace(Path, Bytes);
  // The output's own name may be as long as a name can be.
  SmallString<128> Draft = sys::path::parent_path(Path);
  sys::path::append(Draft, formatv("offloadcc-{0}-{1:x-}.tmp",
                                   sys::Process::getProcessId(),
                                   sys::Process::GetRandomNumber()));
  CleanupInstaller Cleanup(Draft);
  std::error_code Fault = writeInPlace(Draft, Bytes);
  return Fault ? Fault : sys::fs::rename(Draft, Path);
}

bool writeOutput(StringRef Path, StringRef Bytes, DiagnosticPrinter &Printer) {
  if (Printer.hadErrors())
    return false;
  if (std::error_code Fault = writeFile(Path, Bytes))
    Printer.print({Diag::FileFault, {}, Path, Fault.message()});
  return !Printer.hadErrors();
}

bool overwrites(StringRef Output, StringRef Input) {
  return !isStream(Output) &&
         sys::fs::equivalent(Output, Input == "-" ? "/dev/stdin" : Input);
}

void PendingFiles::add(StringRef Path) {
  if (!Path.empty() && !isStream(Path))
    Files.emplace_back(Path);
}

void PendingFiles::keep() {
  for (CleanupInstaller &File : Files)
    File.Keep = true;
  Files.clear();
}

} // namespace offloadcc
